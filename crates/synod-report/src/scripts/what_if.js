
// Findings that fewer rows would have are called rare.
const FEW_ROWS = 10;
const MOST_CARDS_WITHOUT_SEARCH = 12;

for (const panel of all(document, ".what-if")) {
  const cards = all(panel, ".card").map((element) => ({
    element,
    node: "node" in element.dataset ? Number(element.dataset.node) : null,
    rows: all(element, "tbody tr"),
    finding: undefined,
  }));
  const stateCounts = [];
  for (const { node, rows } of cards) if (node !== null) stateCounts[node] = rows.length;
  const control = panel.querySelector(".control");
  const [status, clear] = control.children;
  // It is built at the first finding, as a large model takes a moment.
  let engine;

  function answer() {
    engine ??= mixtureEngine(JSON.parse(panel.dataset.networks), stateCounts);
    const given = cards.filter(({ node, finding }) => node !== null && finding !== undefined);
    const chosenNetwork = cards.find(({ node }) => node === null)?.finding;
    return engine(new Map(given.map(({ node, finding }) => [node, finding])), chosenNetwork);
  }

  // The first column is for the whole model, and the others for its networks.
  function probabilityIn({ weights, posteriors }, node, state, column) {
    if (column > 0) return posteriors[column - 1]?.[node][state];
    if (!weights) return undefined;
    if (node === null) return weights[state];
    return sum(weights.map((weight, network) => weight && weight * posteriors[network][node][state]));
  }

  function describe({ probability, weights }) {
    const given = cards.filter(({ finding }) => finding !== undefined);
    const findings = given.map(({ rows, finding }) => rows[finding].cells[0].dataset.finding).join("; ");
    if (!weights) return `The model rules out ${findings}. Clear one of them.`;
    const rows = Number(panel.dataset.rows);
    const share = probability < 0.001 ? "under 0.1" : (100 * probability).toFixed(1);
    const caution = rows && probability * rows < FEW_ROWS ? ` That is fewer than ${FEW_ROWS} of the ${rows} rows, so this rests on little data.` : "";
    return `Given ${findings}, which holds for ${share}% of cases.${caution}`;
  }

  function update() {
    const isGiven = cards.some(({ finding }) => finding !== undefined);
    const result = isGiven ? answer() : null;
    for (const { node, rows, finding } of cards) {
      rows.forEach((row, state) => {
        row.querySelector("button").setAttribute("aria-pressed", finding === state);
        all(row, "td").forEach((cell, column) => {
          const probability = result && probabilityIn(result, node, state, column);
          const now = result ? `${(100 * (probability ?? 0)).toFixed(1)}%` : cell.style.getPropertyValue("--before").trim();
          cell.style.setProperty("--now", now);
          cell.textContent = probability === undefined ? "–" : now;
        });
      });
    }
    panel.classList.toggle("given", isGiven);
    clear.setAttribute("aria-disabled", !isGiven);
    status.textContent = isGiven ? describe(result) : "Click a state to make it a finding, and again to clear it.";
  }

  for (const card of cards) {
    card.rows.forEach(({ cells: [name] }, state) => {
      name.replaceChildren(button(name.textContent, `${card.element.dataset.name}: ${name.textContent}`, () => {
        card.finding = card.finding === state ? undefined : state;
        update();
      }));
    });
  }
  clear.addEventListener("click", () => {
    for (const card of cards) card.finding = undefined;
    update();
  });
  if (cards.length > MOST_CARDS_WITHOUT_SEARCH) {
    control.append(searchBox("Search the variables", (matches) => {
      for (const { element } of cards) element.hidden = !matches([element.dataset.name]);
    }));
  }
  control.hidden = false;
  update();
}
