// Adapts a round from checker_cases.py for the page's checker.

/** Convert Python's `ClientEvidence` to the page's form. */
export function clientEvidenceOf(memory) {
  if (!memory) return undefined;
  const { calls, cuts, acknowledged, spent, unasked, replacements, setup } = memory;
  const about = (root) => [
    root,
    {
      call: calls[root],
      cut: cuts[root],
      acknowledged: acknowledged.includes(root),
      spent: spent[root],
      replacement: replacements.includes(root),
    },
  ];
  return { roots: new Map(Object.keys({ ...calls, ...cuts, ...spent }).map(about)), unasked: new Set(unasked), setup };
}
