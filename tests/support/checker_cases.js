// Adapts a round from checker_cases.py for the page's checker.

/** Convert Python's `ClientEvidence` to the page's form. */
export function clientEvidenceOf(memory) {
  if (!memory) return undefined;
  const { cuts, acknowledged, spent, unasked } = memory;
  const about = (root) => [root, { cut: cuts[root], acknowledged: acknowledged.includes(root), spent: spent[root] }];
  return { roots: new Map(Object.keys({ ...cuts, ...spent }).map(about)), unasked: new Set(unasked) };
}
