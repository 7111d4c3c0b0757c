// Searching, sorting and paging the table of cases. Without scripts, every listed case shows.
(() => {
  const table = document.getElementById("list");
  if (!table) return;
  const PAGE = 25;
  const [search, status, shown, more] = ["search", "status", "shown", "more"].map((id) => document.getElementById(id));
  const headers = [...table.tHead.rows[0].cells];
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const original = [...table.tBodies[0].rows].map((row) => {
    const cells = [...row.cells].map((cell) => (cell.querySelector("summary") ?? cell).textContent.trim());
    return { row, cells, text: plain(cells.join(" ")), status: row.querySelector(".chip").textContent };
  });
  const collator = new Intl.Collator(undefined, { numeric: true });
  let cases = original;
  let limit = PAGE;

  function show() {
    const words = plain(search.value).split(/\s+/);
    let found = 0;
    for (const one of cases) {
      const matches = (!status.value || one.status === status.value) && words.every((word) => one.text.includes(word));
      if (matches) found += 1;
      one.row.hidden = !matches || found > limit;
    }
    const count = (number) => number.toLocaleString("en");
    const kind = found === cases.length ? "listed" : "matching";
    shown.textContent = found ? `Showing ${count(Math.min(limit, found))} of ${count(found)} ${kind}` : "No listed case matches";
    more.hidden = found <= limit;
  }

  // Each click moves on: ascending, descending, then back to the doubtful first.
  function sort(header, column) {
    const order = { ascending: "descending", descending: null, null: "ascending" }[header.getAttribute("aria-sort")];
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    cases = original;
    if (order) {
      header.setAttribute("aria-sort", order);
      const sign = order === "ascending" ? 1 : -1;
      cases = [...original].sort((a, b) => sign * collator.compare(a.cells[column], b.cells[column]));
    }
    table.tBodies[0].append(...cases.map((one) => one.row));
    show();
  }

  headers.forEach((header, column) => header.querySelector("button").addEventListener("click", () => sort(header, column)));
  for (const control of [search, status]) {
    control.addEventListener("input", () => {
      limit = PAGE;
      show();
    });
  }
  more.addEventListener("click", () => {
    limit += 4 * PAGE;
    show();
  });
  search.parentElement.hidden = false;
  show();
})();
