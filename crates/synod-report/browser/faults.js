// Lists what overlaps, is cut off, is too small or passes behind a node on the page.
() => {
  const faults = [];
  const meet = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) && Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top);
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  // In the drawing's own units. A line of text has an empty rim, which may overlap.
  const box = (element, rim = 0) => {
    const [own, svg] = [element.getBoundingClientRect(), element.ownerSVGElement];
    const [whole, view] = [svg.getBoundingClientRect(), svg.viewBox.baseVal];
    const x = (value) => view.x + ((value - whole.left) * view.width) / whole.width;
    const y = (value) => view.y + ((value - whole.top) * view.height) / whole.height;
    return { left: x(own.left) + rim, right: x(own.right) - rim, top: y(own.top) + rim, bottom: y(own.bottom) - rim };
  };
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const svg of document.querySelectorAll("svg")) {
    if (!svg.checkVisibility()) continue;
    const name = svg.closest("figure").id;
    if (12 * svg.getScreenCTM().a < 10) faults.push(`${name} has text under 10 px`);
    const isTooWide = svg.getBoundingClientRect().right > innerWidth;
    if (isTooWide && svg.closest(".rearranged")) faults.push(`${name} is cut off`);
    const frame = box(svg.querySelector("rect"));
    const texts = [...svg.querySelectorAll("text")].map((text) => [text, box(text, 2)]);
    texts.forEach(([text, own], place) => {
      const node = text.closest(".node")?.querySelector("rect");
      if (!within(own, node ? box(node) : frame)) faults.push(`${name}: ${text.textContent} sticks out`);
      for (const [other, theirs] of texts.slice(0, place)) {
        if (meet(own, theirs)) faults.push(`${name}: ${text.textContent} overlaps ${other.textContent}`);
      }
    });
    const nodes = [...svg.querySelectorAll(".node > rect")].map((node) => box(node, 0.5));
    if (nodes.some((own, place) => nodes.slice(0, place).some((other) => meet(own, other)))) faults.push(`${name}: nodes overlap`);
    for (const line of svg.querySelectorAll(".edge:not([display=none]) .line")) {
      for (let along = line.getTotalLength(); along > 0; along -= 6) {
        const { x, y } = line.getPointAtLength(along);
        if (nodes.some((node) => within({ left: x, right: x, top: y, bottom: y }, node))) {
          faults.push(`${name}: ${line.parentNode.textContent} passes behind a node`);
          break;
        }
      }
    }
  }
  for (const element of document.querySelectorAll("p, li, td, th, small, button")) {
    if (parseFloat(getComputedStyle(element).fontSize) < 10) faults.push(`${element.textContent} is under 10 px`);
  }
  return faults;
}
