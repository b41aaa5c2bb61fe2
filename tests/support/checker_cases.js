// Hands a round of checker_cases.py to the page's checker.

/** The page's form of a client's memory. */
export function clientEvidenceOf(memory) {
  if (!memory) return undefined;
  const { cuts, acknowledged, spent, unasked } = memory;
  const about = (root) => [root, { cut: cuts[root], acknowledged: acknowledged.includes(root), spent: spent[root] }];
  return { roots: new Map(Object.keys({ ...cuts, ...spent }).map(about)), unasked: new Set(unasked) };
}
