
// Exact inference by a junction tree, with one clique for each eliminated node.

// For each cell of a table over `nodes`, the cell of a table over some of them. The last node varies fastest.
function projection(nodes, some, stateCounts) {
  let cells = [0];
  for (const node of nodes) {
    const place = some.indexOf(node);
    const stride = place < 0 ? 0 : some.slice(place + 1).reduce((size, later) => size * stateCounts[later], 1);
    const steps = Array.from({ length: stateCounts[node] }, (_, state) => state * stride);
    cells = cells.flatMap((cell) => steps.map((step) => cell + step));
  }
  return Int32Array.from(cells);
}

function junctionTree(tables, cliqueNodes, stateCounts) {
  const turnOf = [];
  cliqueNodes.forEach(([eliminated], turn) => (turnOf[eliminated] = turn));
  const firstOf = (nodes) => cliques[Math.min(...nodes.map((node) => turnOf[node]))];
  const cliques = cliqueNodes.map((nodes) => {
    const size = nodes.reduce((cells, node) => cells * stateCounts[node], 1);
    const states = stateCounts[nodes[0]];
    return { nodes, states, separatorSize: size / states, potential: new Float64Array(size).fill(1) };
  });
  for (const clique of cliques) {
    const separator = clique.nodes.slice(1);
    clique.parent = firstOf(separator);
    if (clique.parent) clique.fromParent = projection(clique.parent.nodes, separator, stateCounts);
  }
  for (const [family, table] of tables) {
    const { nodes, potential } = firstOf(family);
    projection(nodes, family, stateCounts).forEach((cell, own) => (potential[own] *= table[cell]));
  }
  return cliques;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

// Passes messages to the roots. Returns the logarithm of the probability of the `findings`, a map from node to state.
function collect(cliques, findings) {
  for (const clique of cliques) clique.belief = clique.potential.slice();
  let lnProbability = 0;
  for (const clique of cliques) {
    const { nodes, belief, separatorSize, parent } = clique;
    const found = findings.get(nodes[0]);
    if (found !== undefined) belief.fill(0, 0, found * separatorSize).fill(0, (found + 1) * separatorSize);
    clique.sent = new Float64Array(separatorSize);
    belief.forEach((value, cell) => (clique.sent[cell % separatorSize] += value));
    const total = sum(clique.sent);
    if (total === 0) return -Infinity;
    lnProbability += Math.log(total);
    if (parent) clique.fromParent.forEach((cell, own) => (parent.belief[own] *= clique.sent[cell] / total));
  }
  return lnProbability;
}

// Passes messages back from the roots. Returns the posterior of each node.
function distribute(cliques) {
  const posteriors = [];
  for (const { nodes, states, belief, separatorSize, sent, parent, fromParent } of [...cliques].reverse()) {
    const received = new Float64Array(separatorSize).fill(parent ? 0 : 1);
    if (parent) fromParent.forEach((cell, own) => (received[cell] += parent.belief[own]));
    const posterior = Array(states).fill(0);
    belief.forEach((value, cell) => {
      const shared = cell % separatorSize;
      belief[cell] = value && (value / sent[shared]) * received[shared];
      posterior[Math.floor(cell / separatorSize)] += belief[cell];
    });
    posteriors[nodes[0]] = posterior;
  }
  return posteriors;
}

// A function from findings, and perhaps one chosen network, to their probability, the weight of each network and
// its posteriors. A network that rules the findings out has none.
function mixtureEngine(networks, stateCounts) {
  const trees = networks.map(([, tables, cliques]) => junctionTree(tables, cliques, stateCounts));
  return (findings, chosen) => {
    const lnWithin = trees.map((tree) => collect(tree, findings));
    const posteriors = trees.map((tree, network) => (lnWithin[network] > -Infinity ? distribute(tree) : null));
    const lnJoint = networks.map(([weight], network) =>
      chosen === undefined || chosen === network ? Math.log(weight) + lnWithin[network] : -Infinity);
    const largest = Math.max(...lnJoint);
    if (largest === -Infinity) return { probability: 0, weights: null, posteriors };
    const shares = lnJoint.map((value) => Math.exp(value - largest));
    const total = sum(shares);
    return { probability: Math.exp(largest) * total, weights: shares.map((share) => share / total), posteriors };
  };
}
