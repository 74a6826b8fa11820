
const MOST_ROWS_WITHOUT_SEARCH = 10;

const shownRows = (table) => all(table, "tbody tr:not([hidden], .unmatched)");

// A spreadsheet would run a cell that looks like a formula, so that gets an apostrophe, as in Synod's own files.
function csvCell(text) {
  const bare = text.replace(/^'+/, "");
  const needsEscape = bare === "NA" || (/^[=+\-@\t\r]./s.test(bare) && !Number.isFinite(Number(bare)));
  const cell = needsEscape ? `'${text}` : text;
  return /[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function saveTable(name, table) {
  const line = (row) => [...row.cells].map((cell) => csvCell(cell.textContent)).join(",") + "\n";
  // The mark at the start tells spreadsheets that it is UTF-8.
  saveFile(`${name}.csv`, new Blob(["\ufeff", line(table.rows[0]), ...shownRows(table).map(line)], { type: "text/csv" }));
}

function sortBy(table, header) {
  const isNumber = header.classList.contains("number");
  const before = header.getAttribute("aria-sort");
  const isRising = before ? before === "descending" : !isNumber;
  const collator = new Intl.Collator("en", { numeric: true });
  const value = (text) => parseFloat(text.replace("<", ""));
  const compare = isNumber ? (a, b) => value(a) - value(b) : collator.compare;
  const entries = all(table, "tbody tr").map((row) => ({ row, text: row.cells[header.cellIndex].textContent }));
  // Empty cells go last either way.
  entries.sort((a, b) => (!a.text || !b.text ? !a.text - !b.text : (isRising ? 1 : -1) * compare(a.text, b.text)));
  for (const { row } of entries) table.tBodies[0].append(row);
  for (const other of all(table, "th")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isRising ? "ascending" : "descending");
}

for (const part of all(document, ".table")) {
  const table = part.querySelector("table");
  const title = part.querySelector(".caption b").textContent.replace(". ", "");
  for (const header of all(table, "th")) {
    header.replaceChildren(make("button", { type: "button", onclick: () => sortBy(table, header) }, ...header.childNodes));
  }
  const tools = make("p", { className: "tools" });
  const rows = all(table, "tbody tr");
  if (rows.length > MOST_ROWS_WITHOUT_SEARCH) {
    const count = make("span", { className: "count" });
    count.setAttribute("role", "status");
    const recount = () => {
      const isFiltered = rows.some((row) => row.classList.contains("unmatched"));
      count.textContent = isFiltered ? `Only the ${counted(shownRows(table).length, "row")} found` : "";
    };
    tools.append(searchBox(`Search ${title}`, (matches) => {
      for (const row of rows) row.classList.toggle("unmatched", !matches([...row.cells].map((cell) => cell.textContent)));
    }), count);
    (part.closest(".adjustable") ?? part).addEventListener("input", recount);
  }
  tools.append(button("Save CSV", `Save CSV of ${title}`, () => saveTable(part.id, table)));
  part.querySelector(".scroll").before(tools);
}
