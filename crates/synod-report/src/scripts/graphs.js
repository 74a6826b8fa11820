
// Dims all of a graph but the node with the number `chosen`, its neighbours and the edges between them.
function lightUp(figure, chosen) {
  const lit = new Set([chosen]);
  for (const edge of all(figure, ".edge")) {
    const ends = edge.dataset.ends.split(" ").map(Number);
    const isLit = ends.includes(chosen) && edge.getAttribute("display") !== "none";
    if (isLit) ends.forEach((end) => lit.add(end));
    edge.classList.toggle("dimmed", chosen >= 0 && !isLit);
  }
  all(figure, ".node").forEach((node, number) => {
    node.classList.toggle("dimmed", chosen >= 0 && !lit.has(number));
    node.classList.toggle("chosen", number === chosen);
  });
}

// Graphs that are set side by side have the same nodes, and share one choice.
for (const group of new Set(all(document, ".edge").map((edge) => edge.closest(".alike") ?? edge.closest("figure")))) {
  const figures = group.matches("figure") ? [group] : all(group, "figure");
  const names = all(figures[0], ".node > title").map((title) => title.textContent);
  const choice = make("select", { autocomplete: "off" }, ...["none", ...names].map((name) => make("option", {}, name)));
  const update = () => figures.forEach((figure) => lightUp(figure, choice.selectedIndex - 1));
  choice.addEventListener("change", () => {
    update();
    figures[0].querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "center" });
  });
  group.closest(".adjustable")?.addEventListener("input", update);
  for (const figure of figures) {
    all(figure, ".node").forEach((node, number) => node.addEventListener("click", () => {
      choice.selectedIndex = choice.selectedIndex === number + 1 ? 0 : number + 1;
      update();
    }));
  }
  group.prepend(make("p", { className: "tools" }, make("label", {}, "Light up the neighbours of ", choice)));
}

for (const control of all(document, ".adjustable .control")) {
  const part = control.parentElement;
  const used = Number(part.dataset.threshold);
  const slider = control.querySelector("input");
  const update = (threshold) => {
    const isPresent = (edge) => Number(edge.dataset.present) > threshold;
    const isDirected = (edge) => Number(edge.dataset.undirected) <= threshold;
    for (const edge of all(part, ".edge")) {
      show(edge, isPresent(edge));
      show(edge.querySelector(".head"), isDirected(edge));
      show(edge.querySelector(".stub"), !isDirected(edge));
      edge.querySelector(".line").setAttribute("stroke-dasharray", isDirected(edge) ? "none" : "6 3");
      edge.querySelector("title").textContent = isDirected(edge) ? edge.dataset.asArc : edge.dataset.asLine;
    }
    for (const row of all(part, "tbody tr")) {
      row.hidden = !isPresent(row);
      row.cells[1].textContent = isDirected(row) ? "→" : "—";
    }
    const count = all(part, "tbody tr:not([hidden])").length;
    control.querySelector("output").textContent =
      `${counted(count, "edge")} at ${threshold}` + (threshold === used ? "" : `; the result uses ${used}`);
  };
  slider.addEventListener("input", () => update(slider.valueAsNumber));
  control.hidden = false;
  update(used);
}
