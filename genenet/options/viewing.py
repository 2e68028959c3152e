"""The options that choose a part of a network to look at, and that send it to Cytoscape."""

from genenet.options.declaration import COUNT, FILE, FLAG, Option, Value, one_of

CYREST_PORT = 1234  # Cytoscape's own default
LAST_PORT = 65535

STEPS = Option(
    "steps",
    Value(int, "N", least=0),
    "How many edges away from `genes=` a neighbour may be.",
    default="1",
)
PART = (
    Option("community", COUNT, "Only the community with this number."),
    Option("module", COUNT, "Only the module with this number."),
    Option("genes", FILE, "Only these genes and their neighbours."),
    STEPS,
    Option(
        "overview",
        one_of("community", "module"),
        "Show an overview, with one node for each community or module.",
    ),
)
WHOLE = Option("whole", FLAG, "Send all of a large network, in place of its overview.")
PORT = Option(
    "port",
    Value(int, "N", least=1, most=LAST_PORT),
    "The port on which Cytoscape listens, on this machine.",
    default=str(CYREST_PORT),
)
