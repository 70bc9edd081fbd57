const NAMED_TESTS = 3;

export function namesText(names: readonly string[], most = NAMED_TESTS): string {
  const quoted = names.slice(0, most).map((name) => `"${name}"`);
  return quoted.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
