"""One call of a command: what the user typed, where the results go, and what is printed.

The library is imported only inside the methods, so that `--help` is quick.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import click

from genenet._utils.pipes import STANDARD_INPUT, holding_pipes
from genenet._utils.plurals import counted
from genenet.errors import GenenetError, OptionError
from genenet.options.declaration import Options
from genenet.options.given import GivenOptions
from genenet.options.reading import for_file
from genenet.options.spelling import as_flags, command_line

if TYPE_CHECKING:
    from genenet.data.names import NameMatch
    from genenet.data.network import Network
    from genenet.io.writing.atomic import Content
    from genenet.workflows.input_files import InputFiles
    from genenet.workflows.result import Result

# What a plug-in such as /home/me/mine.py:excess has before its file's name.
_PLUG_IN_FOLDER = re.compile(r"^.*[/\\](?=[^/\\]+\.py:)")


class Call:
    """`arguments` has each word, and whether it names a file. `given` has the options."""

    def __init__(
        self,
        name: str,
        arguments: list[tuple[str, bool]],
        options: Options,
        values: Mapping[str, Any],
    ) -> None:
        self.name = name
        self.arguments = arguments
        self.given = GivenOptions(**values)
        self.options = [option for option in options if option.name in self.given]
        self.tables = [option for option in options if option.value.is_table]
        self.flags = {option.name: option.flag for option in options}
        self.output: str = self.given.use("output", "")

    @cached_property
    def files(self) -> "InputFiles":
        from genenet.workflows.input_files import InputFiles

        return InputFiles(self.given)

    def use(self, options: Options) -> dict[str, Any]:
        """Those of the options that were given, as keywords for the library."""
        return self.given.use_all(options)

    @contextmanager
    def spelling_errors(self) -> Iterator[None]:
        """Check the options' values, and name options in any error as this command does.

        Any pipe among the inputs can be opened again until the command ends.
        """
        try:
            for option in self.options:
                option.check(self.given.peek(option.name))
            for table in self.tables:
                if table.name not in self.given:
                    self.given.refuse(for_file(table), f"without `{table.name}=`")
            with holding_pipes():
                yield
        except GenenetError as error:
            flags = self.flags | self._table_flags(error.path)
            raise type(error)(as_flags(str(error), flags)) from error

    def _table_flags(self, path: str | None) -> dict[str, str]:
        """The flags for the columns and header of a file, if an option named it."""
        if path in [word for word, _ in self.arguments]:
            return {}
        for option in self.options:
            value = self.given.peek(option.name)
            if option.value.is_table and path in (value if option.value.several else [value]):
                return {name: self.flags[f"{option.name}_{name}"] for name in ("columns", "header")}
        return {}

    def tell(self, *parts: object) -> None:
        """Print what is not the result itself."""
        for part in parts:
            click.echo(as_flags(str(part), self.flags), err=True)

    def claim_folder(self, names: Iterable[str], more_inputs: Iterable[str] = ()) -> None:
        """Before any long work, make sure that the folder may take these files."""
        from genenet.io.stored_runs import SUMMARY_FILE
        from genenet.workflows import destination

        names = [*names, SUMMARY_FILE]
        if self.given.use("report", True):
            names.append(destination.REPORT_FILE)
        destination.claim_folder(self.output, self.name, names, [*self.inputs(), *more_inputs])

    def claim_files(self, *others: str) -> None:
        """Before any long work, make sure that the output and these others may be written."""
        from genenet.workflows.destination import claim_file
        from genenet.workflows.single_files import unmatched_file

        if self.output in others:
            raise OptionError(f"{self.output} is named for two outputs.")
        for path in (self.output, str(unmatched_file(self.output)), *others):
            claim_file(path, self.inputs())

    def claim_table(self, figure: str | None) -> None:
        """The same for an output that is a table, with or without a figure."""
        from genenet.workflows.single_files import check_table_and_figure

        self.claim_files(*filter(None, [figure]))
        check_table_and_figure(self.output, figure)

    def claim_network(self) -> None:
        """The same for an output that is a network, yet to be scored."""
        from genenet.workflows.single_files import check_network_file

        self.claim_files()
        check_network_file(self.output, self.given)

    def write_folder(self, result: "Result") -> None:
        self.given.refuse_unused("to this run")
        result = result.with_inputs(self.files.lists)
        result = replace(result, command=self._to_repeat(), flags=self.flags)
        names = result.write(self.output, report=self.given.use("report", True))
        click.echo(f"{result}\nwrote {self.output}: {', '.join(names)}")

    def write_files(
        self, files: "Mapping[str, Content]", matches: "Mapping[str, NameMatch]", holds: str
    ) -> None:
        """Write the output and any files that go with it. `holds` says what the output has."""
        from genenet.workflows.single_files import write_with_unmatched

        self.given.refuse_unused("to this run")
        self.tell(*write_with_unmatched(files, matches))
        click.echo(f"wrote {self.output}: {holds}")

    def write_network(self, network: "Network", matches: "Mapping[str, NameMatch]") -> None:
        from genenet.workflows.node_columns import list_columns
        from genenet.workflows.single_files import holds_node_columns, network_file

        if holds_node_columns(self.output):
            network, of_node_data = self.with_node_columns(network)
            matches = {**matches, **of_node_data}
        elif list_columns(self.files.listed) is not None:
            self.tell("The gene list's columns are left out: only CX2 and GraphML can hold them.")
        content = network_file(network, self.output, self.given)
        self.tell_account(network)
        holds = f"{counted(len(network), 'edge')} among {counted(len(network.nodes), 'node')}"
        self.write_files({self.output: content}, matches, holds)

    def with_node_columns(self, network: "Network") -> "tuple[Network, dict[str, NameMatch]]":
        """The network with the user's own columns, and how their genes matched."""
        from genenet.workflows.node_columns import with_users_columns

        options = self.files.node_columns(network.gene_data)
        network, matches = with_users_columns(
            network, options.get("genes"), options.get("node_data"), options.get("colour_by")
        )
        if "node data" in self.files.lists:
            self.tell(self.files.lists["node data"])
        return network, matches

    def tell_account(self, network: "Network") -> None:
        account = network.account
        self.tell(
            *(f"dropped {counted(count, 'edge')}: {why}" for why, count in account.dropped.items())
        )
        self.tell(*account.notes)

    def inputs(self) -> list[str]:
        """The paths that the user typed, other than the output."""
        paths = [word for word, is_file in self.arguments if is_file]
        for option in self.options:
            if option.value.is_input_file:
                value = self.given.peek(option.name)
                paths += value if option.value.several else [value]
        return paths

    def _to_repeat(self) -> str:
        """The command with bare file names, less what does not change the result."""
        names = _bare_names(self.inputs())
        words = ["genenet", self.name]
        words += [names[word] if is_file else word for word, is_file in self.arguments]
        for option in self.options:
            value = self.given.peek(option.name)
            kind = option.value
            if option.name in ("output", "threads", "refresh"):
                continue
            if kind.type is bool:
                words.append(option.flag if value else option.flag.replace("--", "--no-", 1))
            elif kind.commas:
                words += [option.flag, ",".join(map(str, value))]
            else:
                for one in value if kind.several else [value]:
                    bare = names[one] if kind.is_input_file else _PLUG_IN_FOLDER.sub("", str(one))
                    words += [option.flag, bare]
        return command_line([*words, "-o", "repeated"])


def _bare_names(paths: list[str]) -> dict[str, str]:
    """Each path's file name. Different files of one name go into folders numbered from 2."""
    bare: dict[str, str] = {}
    times_seen: dict[str, int] = {}
    for path in dict.fromkeys(paths):
        name = PurePath(os.path.abspath(path)).name  # so that . and .. have names too
        times_seen[name] = times_seen.get(name, 0) + 1
        if times_seen[name] > 1:
            name = f"{times_seen[name]}/{name}"
        looks_like_option = name.startswith("-") and path != STANDARD_INPUT
        bare[path] = f"./{name}" if looks_like_option else name
    return bare
