"""Speed, memory and accuracy, beside the peers. See docs/benchmarks.md."""
