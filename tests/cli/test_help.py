"""The help pages, as a terminal of 80 columns shows them."""

import re
import shlex

import pytest

from genenet.cli import cli
from genenet.cli.help_pages import MAIN, READING

COLUMNS = 80
MOST_MAIN_OPTIONS = 14  # more would not fit on one screen
each_command = pytest.mark.parametrize("name", cli.commands)


@pytest.fixture
def page(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(COLUMNS))

    def page(*command):
        status, printed = run(*command, "--help")
        assert status == 0
        assert [line for line in printed.splitlines() if len(line) > COLUMNS] == []
        return printed

    return page


def flags_by_heading(text):
    sections = re.findall(r"(?m)^(\S.*):\n((?: .*\n)+)", text)
    return {heading: re.findall(r"(?m)^  (?:-o, )?(--[a-z-]+)", rows) for heading, rows in sections}


@each_command
def test_a_command_is_listed_once_with_its_whole_summary_on_one_line(page, name):
    summary = " ".join(cli.commands[name].help.partition("\n\n")[0].split())
    assert re.findall(rf"(?m)^  {name} +(.*)", page()) == [summary]


@each_command
def test_the_help_starts_with_an_example_that_parses(page, name):
    heading, example, *_ = page(name).splitlines()
    program, command, *words = shlex.split(example)
    assert (heading, program, command) == ("Example:", "genenet", name)
    cli.commands[name].make_context(name, list(words))
    flags = {"--output" if word == "-o" else word for word in words}
    main_flags = flags_by_heading(page(name)).get(MAIN, [])
    assert {flag for flag in flags if flag.startswith("-")} <= set(main_flags)


@each_command
def test_the_help_says_what_each_argument_is(name):
    command = cli.commands[name]
    arguments = [one.name.upper() for one in command.params if one.param_type_name == "argument"]
    assert [argument for argument in arguments if argument not in command.help] == []


@each_command
def test_each_option_is_listed_once_and_few_come_first(page, name):
    command = cli.commands[name]
    sections = flags_by_heading(page(name))
    listed = [flag for flags in sections.values() for flag in flags]
    assert sorted(listed) == sorted(option.flag for option in command.options if option.help)
    assert len(sections.get(MAIN, [])) <= MOST_MAIN_OPTIONS
    assert set(command.main_options) <= {option.name for option in command.options}


def test_rare_options_come_last(page):
    _example, first, *_, last = flags_by_heading(page("build")).items()
    assert (first[0], first[1][:3]) == (MAIN, ["--output", "--organism", "--ontology"])
    assert (last[0], "--reference-columns" in last[1]) == (READING, True)
