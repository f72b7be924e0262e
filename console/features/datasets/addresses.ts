import { withQuery } from '../../platform/api.js'

/** Where the console shows one case, retired or not. */
export function caseAddress(dataset: string, id: string): string {
  return withQuery('/datasets', { dataset, case: id })
}

export function datasetPath(name: string): string {
  return `/api/v1/datasets/${encodeURIComponent(name)}`
}

/** For a POSIX shell, in which the name stays one argument whatever it holds. */
export function exportCommand(name: string, options: Record<string, string>): string {
  const argument = /^[\p{L}\p{N}_.-]+$/u.test(name) ? name : `'${name.replaceAll("'", `'\\''`)}'`
  const flags = Object.entries(options)
    .filter(([, value]) => value)
    .map(([option, value]) => `--${option} ${value}`)
    .join(' ')
  return name.startsWith('-')
    ? `npx tellback export ${flags} -- ${argument}`
    : `npx tellback export ${argument} ${flags}`
}
