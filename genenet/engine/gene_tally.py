"""Counting each gene's pairs in bands of score, which is all that leaving a gene out needs."""

from threading import get_ident

import numpy as np

from genenet._utils.arrays import Array, Floats, Ints
from genenet._utils.compiled import kernel
from genenet._utils.threads import run
from genenet.engine.overlap import OverlapSource
from genenet.engine.pair_scores import PairScores, Region
from genenet.engine.scored_cells import Cells
from genenet.engine.source import Source, Tile
from genenet.engine.tally import Tally

# Bands end at so many even ranks of the true pairs, and at as many that grow geometrically: the
# best pairs decide most of the average precision. Together they must fit in a byte.
RANKS = 40
BUCKETS = 1 << 16  # their table stays in the processor's cache


class Bands:
    """Bands of score, numbered upwards. Band 0 has the pairs without a score.

    As in `Tally`, a score's leading bits name its bucket. A band is a run of buckets.
    """

    def __init__(self, true_scores: Floats) -> None:
        scored = true_scores[true_scores > 0]
        best_first = np.sort(scored)[::-1] if len(scored) else np.ones(1)
        count = len(best_first)
        ranks = np.append(np.geomspace(1, count, RANKS), np.linspace(1, count, RANKS))
        edge_bits = best_first[ranks.round().astype(int) - 1].view(np.int64)
        self.lowest_bits = int(edge_bits.min())
        self.shift = ((int(edge_bits.max()) - self.lowest_bits) // BUCKETS).bit_length()
        # The first bucket is for scores below every true pair's, and the last for those above.
        edges = np.unique(1 + ((edge_bits - self.lowest_bits) >> self.shift))
        edges = np.append(edges, edges[-1] + 1)
        buckets = np.arange(edges[-1] + 1)
        self.band_of_bucket = (1 + np.searchsorted(edges, buckets, "right")).astype(np.uint8)
        self.count = len(edges) + 2

    def of(self, scores: Floats) -> Array:
        """The band of each score."""
        scores = np.require(scores, float, ["C", "W"])
        bands = _bands(scores.ravel(), self.lowest_bits, self.shift, self.band_of_bucket)
        return bands.reshape(scores.shape)

    def by_gene(self, first: Ints, second: Ints, scores: Floats, genes: int) -> Ints:
        """Genes by bands: how many of the listed pairs each gene is in."""
        ends = np.concatenate([first, second]).astype(np.int64)
        places = ends * self.count + np.tile(self.of(scores), 2)
        return np.bincount(places, minlength=genes * self.count).reshape(genes, self.count)


def tally_by_gene(
    scores: PairScores, region: Region, tally: Tally, bands: Bands, threads: int | None
) -> Ints:
    """Genes by bands: each gene's scored pairs in the region. The same pass fills `tally`."""
    source, nodes, tiles = scores.prepare_scan(region, threads)
    by_thread: dict[int, Array] = {}

    def count(tile: Tile) -> None:
        thread = get_ident()
        if thread not in by_thread:
            by_thread[thread] = np.zeros((bands.count, len(nodes)), np.int32)
        cells = _upper_cells(source, tile)
        tally.add(*cells.spectrum())
        _count_ends(*cells[:-1], bands.of(cells.values), tile.top, by_thread[thread])

    run(count, tiles, threads, "evaluating")
    counts = np.zeros((len(scores.nodes), bands.count), np.int64)
    for part in by_thread.values():
        counts[nodes] += part.T
    return counts


def _upper_cells(source: Source, tile: Tile) -> Cells:
    """The pairs of a tile that lie above the diagonal; any others have no score."""
    if isinstance(source, OverlapSource):
        return source.cells(tile, upper=True)
    values, _ = source.spectrum(tile)
    height, width = tile.shape
    starts = np.arange(height + 1) * width
    return Cells(starts, np.full(height, tile.left), np.empty(0, np.uint32), None, values)


@kernel
def _bands(scores: Floats, lowest_bits: int, shift: int, band_of_bucket: Array) -> Array:
    bits = scores.view(np.int64)
    last_bucket = len(band_of_bucket) - 1
    bands = np.empty(len(scores), np.uint8)
    for at in range(len(scores)):
        bucket = min(max(1 + ((bits[at] - lowest_bits) >> shift), 0), last_bucket)
        bands[at] = band_of_bucket[np.uint32(bucket)] * (scores[at] > 0)
    return bands


@kernel
def _count_ends(
    starts: Ints,
    firsts: Ints,
    columns: Array,
    codes: Array | None,
    bands: Array,
    top: int,
    counts: Array,
) -> None:
    """Count each cell for its row and for its column. `counts` is bands by genes."""
    of_row = np.zeros(len(counts), np.int32)
    for row in range(len(firsts)):
        full = firsts[row] >= 0
        shift = firsts[row] - starts[row]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            band = bands[cell] if codes is None else bands[codes[cell]]
            column = np.uint32(np.int64(cell) + shift) if full else columns[cell]
            of_row[band] += 1
            counts[band, column] += 1
        for number in range(len(of_row)):
            counts[number, top + row] += of_row[number]
            of_row[number] = 0
