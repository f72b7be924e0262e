const READ_LENGTH = 4000
const FUNCTION_WORDS = new Set(
  `a about again am an and any are as at be been but by can could d did do does for from get go had
   has have hello hi i if in is it just know let like ll m me my need now of ok okay on or our please
   re s should so some t tell thank thanks that the their them then there these they this to us ve
   want was we well were will with would yeah yes no you your sure great good right proceed ahead
   的 了 吗 呢 啊 吧 呀 哦 嗯 哈 么 是 我 你 您 请 问 下 个 这 那 有 在 就 都 也 还 好 谢 给 帮 想 要`.split(
    /\s+/,
  ),
)
const TERM = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu
const ENDING = /(?<=\p{L}{3})(?:ing|ed|es|s|e)$/u
// Unicode classes are several times slower, and most text has no letter that needs them.
const BEYOND_ASCII = /[^\s -~\u2010-\u2027]/
const ASCII_TERM = /[a-z\d]+/g
const ASCII_ENDING = /(?<=[a-z]{3})(?:ing|ed|es|s|e)$/

/** The words that carry a message's meaning. In Chinese each character is one. */
export function contentTerms(text: string): Set<string> {
  const start = text.slice(0, READ_LENGTH).normalize('NFKC').toLowerCase()
  const [term, ending] = BEYOND_ASCII.test(start) ? [TERM, ENDING] : [ASCII_TERM, ASCII_ENDING]
  const terms = new Set<string>()
  for (const word of start.match(term) ?? []) {
    if (!FUNCTION_WORDS.has(word)) terms.add(word.replace(ending, ''))
  }
  return terms
}

export function countShared(first: Set<string>, second: Set<string>): number {
  let shared = 0
  for (const term of first) if (second.has(term)) shared += 1
  return shared
}

/** `transferToHuman` and `transfer_to_human` are both "transfer to human". */
export function wordsOf(identifier: string): string {
  return identifier.replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, ' ').toLowerCase()
}
