// Every table sorts by the buttons in its header: up, then down, then back to its first order.
{
  const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };
  // Such as -1.5e-8, 1,200, 12% or 0.42 (0.36-0.48).
  const SHOWN_NUMBER = /^([-+]?[\d,]*\.?\d+(?:e[-+]?\d+)?)%?(?: \(.*\))?$/;
  const alphabet = new Intl.Collator("en", { numeric: true });
  const firstOrders = new WeakMap();

  function textOf(cell) {
    return cell.textContent.trim() || null;
  }

  function numberOf(cell) {
    // A rounded number may have all its digits in `data-number`, on the cell or on what it holds.
    const exact = cell.dataset.number ?? cell.firstElementChild?.dataset.number;
    if (exact) return Number(exact);
    const match = SHOWN_NUMBER.exec(cell.textContent.trim());
    return match && Number(match[1].replaceAll(",", ""));
  }

  // A column that is marked as numbers may hold a word, such as "missing", for a blank.
  function holdsNumbers(header, cells) {
    const filled = cells.filter(textOf);
    const isNumber = (cell) => numberOf(cell) !== null;
    if (header.classList.contains("number")) return filled.some(isNumber);
    return filled.every(isNumber);
  }

  function sorted(rows, header, order) {
    const cells = rows.map((row) => row.cells[header.cellIndex]);
    const isNumeric = holdsNumbers(header, cells);
    const keyOf = isNumeric ? numberOf : textOf;
    const compare = isNumeric ? (a, b) => a - b : alphabet.compare;
    const sign = order === "ascending" ? 1 : -1;

    const entries = cells.map((cell) => ({ row: cell.parentElement, key: keyOf(cell) }));
    const blank = entries.filter((entry) => entry.key === null);
    const filled = entries.filter((entry) => entry.key !== null);
    filled.sort((a, b) => sign * compare(a.key, b.key));
    return [...filled, ...blank].map((entry) => entry.row);
  }

  function sortBy(header) {
    const body = header.closest("table").tBodies[0];
    if (!firstOrders.has(body)) firstOrders.set(body, [...body.rows]);
    const rows = firstOrders.get(body);
    const order = NEXT_ORDER[header.getAttribute("aria-sort") ?? "none"];

    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    if (order === "none") {
      body.append(...rows);
    } else {
      header.setAttribute("aria-sort", order);
      body.append(...sorted(rows, header, order));
    }
  }

  // One listener serves the tables that scripts make later, too.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("th > button.sort");
    if (button) sortBy(button.parentElement);
  });
}
