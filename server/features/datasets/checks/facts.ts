const NUMBER = String.raw`\d+(?:[.,:/-]\d+)*`
const UNITS = [
  '(?:business |working |calendar )?(?:second|minute|hour|day|night|week|month|year)s?',
  'percent|dollars?|euros?|pounds?|yuan|usd|eur|gbp|rmb|points?',
  'miles?|inches|lbs?|[kmcg]?[gm]|ml|[kmgt]b|[ap]m',
].join('|')
const CHINESE_UNITS =
  '个?(?:工作日|小时|星期|月)|分钟|公斤|公里|厘米|美元|积分|[天日周年秒元块折次件岁克米倍点号]'
const CHINESE_NUMBER = '[二两三四五六七八九十百千半][一二三四五六七八九十百千万]{0,5}'

/** What stays as it is when a sentence is reworded. */
const FACT = new RegExp(
  [
    String.raw`https?://[\w./?=&%#~-]*[\w/]`,
    String.raw`[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+`,
    String.raw`\b[a-z]{1,12}[-_]?\d[a-z\d]*`,
    String.raw`[$€£¥￥]?${NUMBER}(?:[ -]?(?:(?:${UNITS})\b|${CHINESE_UNITS}|%)|[a-z][a-z\d]*)?`,
    `${CHINESE_NUMBER}(?:${CHINESE_UNITS})`,
  ].join('|'),
  'giu',
)
/** A capital says something only inside a sentence. */
const NAME = /(?<=[\p{Ll},] |\p{sc=Han})\p{Lu}[\p{Lu}\p{Ll}]{2,}(?: \p{Lu}\p{Ll}+){0,2}\b/gu
const LIST_NUMBER = /^[ \t]*\d+[.)、](?!\d)/gm
const AMOUNT = new RegExp(`^([$€£¥￥]?)(?:${NUMBER}|${CHINESE_NUMBER})[ -]?(.*?)s?$`, 'u')

/** Amounts, dates, codes, addresses and names, spelled as the text spells them. */
export function factsIn(text: string): string[] {
  const prose = text.replace(LIST_NUMBER, '\n')
  // One digit alone would be found in nearly any answer.
  return [...(prose.match(FACT) ?? []), ...(prose.match(NAME) ?? [])].filter(
    (fact) => fact.length > 1,
  )
}

/** The currency or unit of an amount. Empty for a bare number, and for any other fact. */
export function unitOf(fact: string): string {
  const [, currency = '', unit = ''] = AMOUNT.exec(fact) ?? []
  return (currency + unit).toLowerCase()
}
