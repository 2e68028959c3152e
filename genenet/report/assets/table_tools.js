// Copy, Download and Show all, for the tables that come with the page. Rows go in their sorted order.
{
  function columnNames(box) {
    return [...box.querySelectorAll("th")].map((header) => header.dataset.name);
  }

  function cellValue(cell) {
    return cell.dataset.number ? Number(cell.dataset.number) : cell.textContent;
  }

  function bodyRows(box) {
    const rows = [...box.querySelector("tbody").rows];
    return rows.map((row) => [...row.cells].map(cellValue));
  }

  function tableText(box) {
    return tsv([columnNames(box), ...bodyRows(box)]);
  }

  function copy(box, text, what) {
    copyText(text, what, box.querySelector("[role=status]"));
  }

  const tools = {
    copyGenes(box) {
      const place = columnNames(box).indexOf("gene");
      const genes = new Set(bodyRows(box).map((row) => inert(String(row[place]))));
      copy(box, [...genes].join("\n"), counted(genes.size, "gene"));
    },
    copyTable(box) {
      copy(box, tableText(box), "the table");
    },
    download(box) {
      saveFile(`${box.dataset.file}.tsv`, tableText(box));
    },
    fold(box, button) {
      const isFolded = box.classList.toggle("folded");
      button.textContent = isFolded ? "Show all" : "Show fewer";
      button.setAttribute("aria-expanded", !isFolded);
    },
  };

  for (const button of document.querySelectorAll("[data-table-tool]")) {
    const tool = tools[button.dataset.tableTool];
    button.addEventListener("click", () => tool(button.closest(".page-table"), button));
  }
}
