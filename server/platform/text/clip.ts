/** Keeps both ends of a long text, and says that the middle is missing. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text
  const half = Math.floor(most / 2)
  return `${text.slice(0, half)} [… cut …] ${text.slice(-half)}`.toWellFormed()
}
