"""The terms that the explorer can search, each with its genes, in few bytes."""

from typing import Any

import numpy as np
from scipy import sparse

from genenet._utils.arrays import Ints, binary, row_sizes
from genenet.data.annotations import Annotations

MOST_LISTED_GENES = 1_000_000  # over all terms; beyond that, the largest terms go without a list


def term_index(annotations: Annotations, terms: Ints) -> dict[str, Any]:
    """The data on these terms. A term lists only the genes that none of its children has.

    The page collects the rest from the children, which makes propagated GO a tenth of the size.
    """
    genes_of_terms = binary(annotations.matrix[:, terms].T.tocsr())
    children = _children(annotations, terms)
    own = genes_of_terms - binary(children @ genes_of_terms)
    sizes = annotations.term_size_array[terms]
    too_large = _too_large(sizes, row_sizes(own))
    if too_large is not None:
        own = sparse.csr_array(own.multiply((sizes < too_large)[:, None]))
        own.eliminate_zeros()
    return {
        "ids": annotations.terms[terms].tolist(),
        "names": annotations.term_names[terms].tolist(),
        "sizes": sizes.tolist(),
        "tooLarge": too_large,
        "ownGenes": _rows(own),
        "children": _rows(children),
    }


def _children(annotations: Annotations, terms: Ints) -> sparse.csr_array:
    """Terms by terms: 1 where the column is a child of the row."""
    if annotations.ontology is None:
        return sparse.csr_array((len(terms), len(terms)), dtype=np.int32)
    places = annotations.ontology.terms.get_indexer(annotations.terms[terms])
    return binary(annotations.ontology.parents[places][:, places].T.tocsr())


def _too_large(sizes: Ints, listed: Ints) -> int | None:
    """The size from which terms no longer fit, if the smallest are listed first."""
    order = np.argsort(sizes)
    beyond = order[np.cumsum(listed[order]) > MOST_LISTED_GENES]
    return int(sizes[beyond[0]]) if len(beyond) else None


def _rows(matrix: sparse.csr_array) -> dict[str, list[int]]:
    return {"starts": matrix.indptr.tolist(), "items": matrix.indices.tolist()}
