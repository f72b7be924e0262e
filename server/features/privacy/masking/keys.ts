import { findingOf, matchesOf, type Finding } from './finding.js'

const PREFIXED = [
  /sk-[\w-]{20,4096}/,
  /(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|gsk|hf|npm|r8|shpat|lsv2_(?:pt|sk))_\w{20,255}/,
  /(?:sk|ts)_(?=[\w-]{0,254}[A-Z]|[\da-f]{32})[\w-]{32,255}/,
  /(?:glpat|xox[abeprs]|xapp|xai|pplx|pypi)-[\w-]{20,4096}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /(?:LTAI|AKID)[A-Za-z0-9]{12,40}/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{20,4096}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /eyJ[\w-]{8,4096}\.[\w-]{8,16384}\.[\w-]{8,4096}/,
]
const TOKEN = new RegExp(`(?<![\\w-])(?:${PREFIXED.map(({ source }) => source).join('|')})`, 'g')
const BEARER = /(?<=\b(?:[Bb]earer|BEARER) {1,4})[\w~+/-][\w.~+/-]{14,16384}[\w~+/-]={0,2}/g
/** Whole words, as a search is slow when its first letter is a common one. */
const BEARER_WORDS = ['Bearer ', 'bearer ', 'BEARER ']
/** A block that was cut short is masked as far as it goes. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:\s{0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]{1,80}|[A-Za-z0-9+/=]{16,8192})){1,400}(?:(?:\s{0,80}[A-Za-z0-9+/=]{1,15}\s){0,2}\s{0,80}-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?)/g
const HINT = /[_-][\w-]{20}|AKI|ASIA|LTAI|AIza|ya29|SG\.|eyJ/
/** Names such as YOUR_ACCESS_TOKEN and sk-learn-pipeline-example have neither. */
const RANDOM_LOOKING = /\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]/

export function findKeys(text: string): Finding[] {
  const findings: Finding[] = []
  const tokens = [
    ...(HINT.test(text) ? matchesOf(TOKEN, text) : []),
    ...(BEARER_WORDS.some((word) => text.includes(word)) ? matchesOf(BEARER, text) : []),
  ]
  for (const match of tokens) {
    if (RANDOM_LOOKING.test(match[0].slice(4)) || /^A[KS]IA/.test(match[0])) {
      findings.push(findingOf('key', match, match[0]))
    }
  }
  if (text.includes('PRIVATE KEY')) {
    for (const match of matchesOf(PRIVATE_KEY, text)) {
      findings.push(findingOf('key', match, match[0].replace(/\s/g, '')))
    }
  }
  return findings
}
