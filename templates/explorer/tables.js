// A heading's button sorts by its column one way, then the other, and then restores the order.
function makeSortable(table) {
  const body = table.tBodies[0], rows = [...body.rows], headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
  headings.forEach((heading, column) => {
    const isNumeric = heading.classList.contains("n");
    const orders = isNumeric ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const keyOf = (row) => {
      const text = row.cells[column].textContent;
      return isNumeric ? parseFloat(text.replace(/−/g, "-").replace(/[,<>\s]/g, "")) : text;
    };
    heading.append(element("button", { type: "button" }, ...heading.childNodes));
    heading.addEventListener("click", () => {
      const order = orders[(orders.indexOf(heading.getAttribute("aria-sort")) + 1) % orders.length];
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      table.classList.toggle("sorted", order !== null);
      if (order === null) return body.append(...rows);
      heading.setAttribute("aria-sort", order);
      const sign = order === "ascending" ? 1 : -1, keyed = rows.map((row) => [keyOf(row), row]);
      const blanksLast = (a, b) => Number.isNaN(a) - Number.isNaN(b);
      keyed.sort(([a], [b]) => (isNumeric ? blanksLast(a, b) || sign * (a - b) : sign * collator.compare(a, b)));
      body.append(...keyed.map(([, row]) => row));
    });
  });
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
