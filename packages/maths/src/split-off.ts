interface Search<Node> {
  /** The nodes that it has reached. */
  readonly found: Node[];
  /** Those whose neighbours it has still to look at, from `head` on. */
  readonly queue: Node[];
  head: number;
  /** Set once another search has taken it in. */
  into: Search<Node> | undefined;
}

/**
 * Finds the pieces that have broken off a graph. `starts` must hold a node of every piece, such as the neighbours of a
 * node that was removed. It returns every piece but one. Searches from all the starts take turns, and end when one is
 * left, so the cost follows the smaller pieces and not the whole graph.
 */
export function splitOff<Node>(
  starts: Iterable<Node>,
  neighborsOf: (node: Node) => Iterable<Node>,
): Node[][] {
  const searchOf = new Map<Node, Search<Node>>();
  for (const node of starts) searchOf.set(node, { found: [node], queue: [node], head: 0, into: undefined });
  const searches = new Set(searchOf.values());
  const pieces: Node[][] = [];

  function join(a: Search<Node>, b: Search<Node>): Search<Node> {
    const [kept, lost] = b.found.length > a.found.length ? [b, a] : [a, b];
    for (const node of lost.found) kept.found.push(node);
    for (const node of lost.queue.slice(lost.head)) kept.queue.push(node);
    lost.into = kept;
    searches.delete(lost);
    return kept;
  }

  function step(first: Search<Node>): void {
    let search = first;
    for (const node of neighborsOf(first.queue[first.head++]!)) {
      let other = searchOf.get(node);
      while (other?.into) other = other.into;
      if (other === search) continue;
      if (other) search = join(search, other);
      else {
        searchOf.set(node, search);
        search.found.push(node);
        search.queue.push(node);
      }
    }
    if (search.head < search.queue.length || searches.size === 1) return;
    pieces.push(search.found);
    searches.delete(search);
  }

  while (searches.size > 1) for (const search of searches) if (searches.size > 1) step(search);
  return pieces;
}
