import topLevelDomains from 'tlds' with { type: 'json' }
import { findingOf, matchesOf, type Finding } from './finding.js'

const PRIVATE_ENDINGS = ['example', 'test', 'invalid', 'local', 'internal', 'corp', 'lan']
const ENDINGS = new Set([...topLevelDomains, ...PRIVATE_ENDINGS])
const OTHER_SCRIPTS_ENDINGS = topLevelDomains
  .filter((ending) => /[^a-z]/.test(ending))
  .toSorted((one, other) => other.length - one.length)

/** Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic and Indic letters. */
const LETTER =
  'A-Za-z0-9À-ÖØ-öø-ɏ\\u0300-\\u05f2\\u0620-\\u0669\\u0900-\\u0963\\u0966-\\u0dff\\u1e00-\\u1eff'
/** Thai, kana, Han and Hangul. A sentence in these runs into an address with no space. */
const UNSPACED = '\\u0e01-\\u0e4e\\u3041-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3'
const ADDRESS = new RegExp(
  `(?<=([${LETTER}](?:[${LETTER}_+-]|\\.(?!\\.)|(?<=\\b[OoDd])'){0,63}|[${UNSPACED}]{1,8}))` +
    `@((?:(?:[${LETTER}-]{1,63}|[${UNSPACED}]{1,20})\\.){1,8}` +
    `(?:[A-Za-z]{2,24}|${OTHER_SCRIPTS_ENDINGS.join('|')}))`,
  'y',
)
/** The words that come before a name in those scripts. */
const LEAD_IN = /^.*(?:邮箱|郵箱|邮件|地址|联系|聯絡|使用|[是为到给至或和は])(?=.)/
/** An SSH remote, a Kotlin label, and an image for dense screens. */
const CODE = /^(?:git|this|super|return)@|@\dx\.[a-z]+$/

const AT = / ?[[({]at[\])}] ?| at /gi
const DOT = / ?[[({]dot[\])}] ?| dot /gi
/** As people write an address to get it past a filter. A bare "at" counts only with a "dot". */
const SPELLED = new RegExp(
  `(?<![\\w.+-])\\w[\\w.+-]{0,63}(?:(?:${DOT.source})\\w{1,63}){0,2}(?:${AT.source})` +
    `[\\w-]{1,63}(?:(?:${DOT.source}|\\.)[a-z][a-z-]{1,62}){1,4}`,
  'gi',
)
const SPELLED_MARK = /[[({](?:at|dot)[\])}]| dot /i

export function findEmails(text: string): Finding[] {
  const findings = findSpelled(text)
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    ADDRESS.lastIndex = at
    const [, words, host] = ADDRESS.exec(text) ?? []
    if (!words || !host) continue
    // The next sentence may follow the full stop without a space.
    const labels = host.split('.')
    const last = labels.findLastIndex((label) => ENDINGS.has(label.toLowerCase()))
    if (last < 1) continue
    const name = words.replace(LEAD_IN, '')
    const address = `${name}@${labels.slice(0, last + 1).join('.')}`
    if (CODE.test(address)) continue
    const start = at - name.length
    findings.push({
      kind: 'email',
      start,
      end: start + address.length,
      value: address.toLowerCase(),
    })
  }
  return findings
}

function findSpelled(text: string): Finding[] {
  if (!SPELLED_MARK.test(text)) return []
  return [...matchesOf(SPELLED, text)].flatMap((match) => {
    const address = match[0].toLowerCase().replace(AT, '@').replace(DOT, '.')
    const ending = address.slice(address.lastIndexOf('.') + 1)
    const isAddress = SPELLED_MARK.test(match[0]) && ENDINGS.has(ending)
    return isAddress ? findingOf('email', match, address) : []
  })
}
