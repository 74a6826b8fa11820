
"use strict";
const all = (root, selector) => [...root.querySelectorAll(selector)];
const percent = (thousandths) => `${(thousandths / 10).toFixed(1)}%`;
const show = (element, isShown) => element.setAttribute("display", isShown ? "inline" : "none");

function onUse(element, action) {
  element.setAttribute("tabindex", "0");
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
}

// For each state and network, the answers hold the network's weight and then every state's probability.
for (const mixture of all(document, ".mixture")) {
  const answers = JSON.parse(mixture.dataset.answers);
  const status = mixture.querySelector(".status");
  const figures = all(mixture, "figure");
  const states = figures.map((figure) => all(figure, ".state"));
  const before = figures.map((figure) =>
    all(figure, ".weight").concat(all(figure, ".percent")).map((text) => Math.round(10 * parseFloat(text.textContent))));
  let given = null;
  const update = () => {
    figures.forEach((figure, network) => {
      const [weight, ...shares] = (answers[given] ?? before)[network];
      figure.classList.toggle("impossible", shares.length === 0);
      figure.querySelector(".weight").textContent = percent(weight) + (shares.length ? "" : ", as it rules that out");
      states[network].forEach((state, number) => {
        const bar = state.querySelector(".bar");
        bar.setAttribute("width", (bar.previousElementSibling.getAttribute("width") * (shares[number] ?? 0)) / 1000);
        state.querySelector(".percent").textContent = shares.length ? percent(shares[number]) : "–";
        if (answers[number]?.length) state.setAttribute("aria-pressed", number === given);
      });
    });
    status.classList.toggle("given", given !== null);
    status.textContent = given === null
      ? "Click a state to see every school's probabilities given it."
      : `Given ${states[0][given].querySelector("title").textContent}. Click it again to clear it.`;
  };
  states.forEach((own) => own.forEach((state, number) => {
    if (!answers[number]?.length) return;
    status.hidden = false;
    state.setAttribute("role", "button");
    onUse(state, () => {
      given = given === number ? null : number;
      update();
    });
  }));
  update();
}

for (const control of all(document, ".adjustable .control")) {
  const part = control.parentElement;
  const used = Number(part.dataset.threshold);
  const [published, looser] = all(part, "svg");
  const update = (threshold) => {
    const isPresent = (edge) => Number(edge.dataset.present) > threshold;
    const isDirected = (edge) => Number(edge.dataset.undirected) <= threshold;
    const drawing = (threshold < used && looser) || published;
    all(part, "svg").forEach((svg) => show(svg, svg === drawing));
    for (const edge of all(drawing, ".edge")) {
      show(edge, isPresent(edge));
      show(edge.querySelector(".head"), isDirected(edge));
      show(edge.querySelector(".stub"), !isDirected(edge));
      edge.querySelector(".line").setAttribute("stroke-dasharray", isDirected(edge) ? "none" : "6 3");
    }
    for (const row of all(part, "tbody tr")) {
      row.hidden = !isPresent(row);
      row.cells[1].textContent = isDirected(row) ? "→" : "—";
    }
    const count = all(part, "tbody tr").filter((row) => !row.hidden).length;
    control.querySelector("output").textContent =
      `${count} ${count === 1 ? "edge" : "edges"} at ${threshold}` + (threshold === used ? "" : `; the result uses ${used}`);
  };
  const slider = control.querySelector("input");
  slider.addEventListener("input", () => update(slider.valueAsNumber));
  control.hidden = false;
  update(used);
}

for (const table of all(document, "table")) {
  const headers = all(table, "th");
  const body = table.tBodies[0];
  headers.forEach((header, column) => onUse(header, () => {
    const isNumber = header.classList.contains("number");
    const isRising = header.ariaSort ? header.ariaSort === "descending" : !isNumber;
    const text = (row) => row.cells[column].textContent;
    const value = (row) => (text(row) === "" ? -Number.MAX_VALUE : parseFloat(text(row)));
    const order = (a, b) => (isNumber ? value(a) - value(b) : text(a).localeCompare(text(b), "en", { numeric: true }));
    body.append(...[...body.rows].sort((a, b) => (isRising ? order(a, b) : order(b, a))));
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", isRising ? "ascending" : "descending");
  }));
}
