import numpy as np
import pytest

import genenet as gn

BODY = "A\t1.5\t2\tNA\nB\t-3\t\t4\n"


@pytest.mark.parametrize(
    "text",
    [
        "gene\ts1\ts2\ts3\n" + BODY,
        "s1\ts2\ts3\n" + BODY,
        "\t0\t10\t20\n" + BODY,
        "A title\n\n" + ("gene\ts1\ts2\ts3\n" + BODY).replace(".", ",").replace("\t", ";"),
        "#1.2\n2\t3\nName\tDescription\ts1\ts2\ts3\nA\t7\t1.5\t2\tNA\nB\tna\t-3\t\t4\n",
        "#1.3\n2\t3\t1\t1\nid\tnote\ts1\ts2\ts3\nage\tna\t9\t9\t9\nA\tx\t1.5\t2\tNA\nB\ty\t-3\t\t4\n",
        "gene\tnote\ts1\ts2\ts3\nA\tkinase\t1.5\t2\tinf\nB\tpump\t-3\t\t4\n",
    ],
)
def test_tables(write, text):
    data = gn.read_expression(write(text))
    assert data.genes.tolist() == ["A", "B"]
    np.testing.assert_equal(data.values, [[1.5, 2, np.nan], [-3, np.nan, 4]])


def test_ranked_lists_and_probes(write):
    for header in ("", "Name\tRank\n", "# a comment\n"):
        assert gn.read_expression(
            write(header + "TF\t-2\nMYC\t1e-3\n")
        ).to_pandas().squeeze().to_dict() == {"TF": -2, "MYC": 0.001}
    data = gn.read_expression(write("probe,s1,s2\np1,1,1\np2,5,6\n"), names={"p1": "A", "p2": "A"})
    assert data.to_pandas().loc["A"].tolist() == [5, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#1.2\n3\t1\nName\tDescription\ts1\nA\tna\t1\n", "says that it has 3 genes"),
        ("gene\ts1\ts2\nA\t1\t2\nB\t1\tlow\nC\t3\t4\n", "line 3, s2: 'low'"),
        ("gene\tterm\nA\tx\n", "no column of numbers"),
    ],
)
def test_bad_tables(write, text, message):
    with pytest.raises(gn.InputError, match=message):
        gn.read_expression(write(text))


def test_classes(write):
    assert gn.read_classes(write("4 2 1\n# A B\n1 1 0 0\n")).tolist() == list("AABB")
    assert gn.read_classes(write("3 2 1\n#A B\nB A A\n")).tolist() == list("BAA")
    assert gn.read_classes(write("sample,batch,group\ns1,1,WT\ns2,1,wt\ns3,2,KO\n")).to_dict() == {
        "s1": "WT",
        "s2": "WT",
        "s3": "KO",
    }
    with pytest.raises(gn.InputError, match="announces 5 samples"):
        gn.read_classes(write("5 2 1\n# A B\n1 1 0 0\n"))
