export function verdictWord(solved: boolean | null): string {
  return solved === null ? 'no verdict' : solved ? 'solved' : 'not solved';
}
