"""Holding a reader or a command to the rule that an option acts or is refused."""

from typing import Any

from genenet.errors import OptionError
from genenet.options.declaration import Options, is_set


class GivenOptions:
    """The options that the user set, and which of them have been put to use.

    Code asks for an option with `use` at the place where it acts. Whatever nobody asked for is
    then refused, so that a new format or command cannot ignore an option by oversight.
    """

    def __init__(self, **values: Any) -> None:
        self.values = {name: value for name, value in values.items() if is_set(value)}
        self._used: set[str] = set()
        self._supplied: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def supply(self, name: str, value: Any) -> None:
        """Set an option that the user left alone. It is never refused, as they did not give it."""
        if name not in self.values:
            self.values[name] = value
            self._supplied.add(name)

    def peek(self, name: str) -> Any:
        """An option's value or None, without counting that as a use."""
        return self.values.get(name)

    def use(self, name: str, default: Any = None) -> Any:
        self._used.add(name)
        return self.values.get(name, default)

    def use_all(self, options: Options) -> dict[str, Any]:
        """Those of the options that were set, as keywords for a library function."""
        return {option.name: self.use(option.name) for option in options if option.name in self}

    def refuse(self, options: Options, reason: str) -> None:
        """Refuse any of these options that was set. `reason` follows "does not apply"."""
        self._refuse([option.name for option in options if option.name in self], reason)

    def refuse_unused(self, reason: str) -> None:
        """Refuse any option that nothing has used. `reason` follows "does not apply"."""
        self._refuse([name for name in self.values if name not in self._used], reason)

    def _refuse(self, names: list[str], reason: str) -> None:
        names = [name for name in names if name not in self._supplied]
        if names:
            listed = " and ".join(
                f"`{name}=False`" if self.values[name] is False else f"`{name}=`" for name in names
            )
            verb, pronoun = ("does", "it") if len(names) == 1 else ("do", "them")
            raise OptionError(f"{listed} {verb} not apply {reason}. Leave {pronoun} out.")
