"""The section on what was read, dropped and left unmatched."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.names import BY_SYMBOL, NameMatch
from genenet.errors import examples
from genenet.options import reading
from genenet.options.declaration import methods_sentences
from genenet.report import file_names
from genenet.report.section import Card, Section

READING_OPTIONS = (*reading.ANNOTATIONS, *reading.INTERACTIONS, reading.LEVEL)
SHOWN_UNMATCHED = 6


@dataclass(frozen=True, eq=False)
class InputSection(Section):
    """The account of each input by its role, and how each list of names was matched."""

    accounts: Mapping[str, Account]
    matches: Mapping[str, NameMatch] = field(default_factory=dict)

    def heading(self) -> str:
        return "What was read, dropped and left unmatched" if self.accounts else ""

    def parts(self) -> Mapping[str, Any]:
        return {"inputs": self.accounts, "matches": self.matches}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        if not self.matches:
            return {}
        names = pd.concat(
            match.to_pandas().assign(source=role) for role, match in self.matches.items()
        )
        found = names["gene"] != ""
        tables = {
            file_names.UNMATCHED: names[~found]
            .drop(columns="gene")
            .rename(columns={"how": "reason"}),
            file_names.MATCHED: names[found & (names["how"] != BY_SYMBOL)],
        }
        return {name: table for name, table in tables.items() if len(table)}

    def summary(self) -> Mapping[str, Any]:
        return {
            "inputs": {role: _record(account) for role, account in self.accounts.items()},
            "counts": {"names": {role: match.counts for role, match in self.matches.items()}},
        }

    def lines(self) -> list[str]:
        lines = [f"{role}: {account}" for role, account in self.accounts.items()]
        return lines + [f"{role}: {match}" for role, match in self.matches.items()]

    def cards(self) -> list[Card]:
        cards = [
            Card(role, f"{account.file_name}, {account.format}", account.lines())
            for role, account in self.accounts.items()
        ]
        for role, match in self.matches.items():
            lines = [f"{count:,} {how}" for how, count in match.counts.items()]
            if unmatched := match.unmatched["name"].tolist():
                shown = examples(unmatched, SHOWN_UNMATCHED)
                lines.append(f"unmatched: {shown} (all in unmatched.tsv)")
            cards.append(Card(f"names in the {role}", "", lines))
        return cards

    def methods(self) -> list[str]:
        sentences = []
        for role, account in self.accounts.items():
            sentences.append(f"The {role} came from {_origin(account)}.")
            sentences += methods_sentences(READING_OPTIONS, account.options)
            for lookup in account.with_lookups()[1:]:
                sentences.append(f"Its names were looked up in {_origin(lookup)}.")
            if account.dropped:
                dropped = sorted(account.dropped.items(), key=lambda item: -item[1])
                reasons = "; ".join(f"{count:,}, {reason}" for reason, count in dropped)
                sentences.append(
                    f"Of its {account.rows:,} rows, {account.kept:,} were kept (dropped: "
                    f"{reasons})."
                )
        return sentences + [f"In the {role}, {match}." for role, match in self.matches.items()]


def accounts_of(annotations: Annotations | None, role: str = "annotations") -> dict[str, Account]:
    """The accounts of some annotations and of their ontology, by role."""
    if annotations is None:
        return {}
    if annotations.ontology is None:
        return {role: annotations.account}
    return {role: annotations.account, "ontology": annotations.ontology.account}


def _origin(account: Account) -> str:
    release = f", release {account.release}" if account.release else ""
    downloaded = f", downloaded {account.downloaded}" if account.downloaded else ""
    return f"{account.file_name} ({account.format}{release}{downloaded})"


def _record(account: Account) -> dict[str, Any]:
    lookups = [_record(lookup) for lookup in account.lookups]
    return asdict(account) | {"lookups": lookups, "kept": account.kept}
