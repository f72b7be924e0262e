/**
 * What the words around a number say that it is. A verb (`dialled`) says less than a noun (`phone`),
 * and an `id` may itself be a phone number.
 */
export type NumberLabel = 'phone' | 'dialled' | 'id' | 'other' | 'none'

const anyOf = (...patterns: RegExp[]) => `(?:${patterns.map(({ source }) => source).join('|')})`
const before = (words: string, filler: string) => new RegExp(`(?<=${words}${filler}{0,12})`, 'iy')

const AFTER_NOUN = anyOf(
  /[\s"'*:：=#_[(-]|numbers?|num|n[or]\.?|ids?|is|are|me|us|at|on/,
  /nummer|n[uú]m[eé]ro|n[°º]|[ei]st|es|[éè]|le|el|lautet|号码|號碼|编号|番号|번호|[号是为は는은]/,
)
const AFTER_VERB = anyOf(
  /[\s*:：-]|me|us|him|her|them|back|at|on|to|via|please|anytime/,
  /moi|nous|au|al|nos|mich|uns|unter|sie|an|no|para|мне|по|[我给到]|这个|一下/,
)

const PHONE = anyOf(
  /(?<!\bi|micro|head|smart)phones?|mobile|landline|hotline|whatsapp|msisdn/,
  /(?<![a-z])(?:t[eé]l\.?|cell|fax|(?:call|reach|text|ring) (?:me|us)|(?:my|contact|callback) number)/,
  /tel[eé]f[oó]{1,2}n[eo]?|m[oó]vil|cell?ulare?|handy(?=n)|rufnummer|(?:mon|mi|meu|mio) n[uú]m[eé]ro|meine nummer/,
  /телефона?|тел\.|мой номер|电话|電話|手机|手機|座机|热线|传真|联系方式|我的号码|携帯|전화|휴대폰|연락처/,
)
const DIALLED = anyOf(
  /(?<![a-z_-]|(?:tool|function|api|system|method) )(?:call(?:ed|ing)?|ring|dial(?:l?ed)?|text|sms|contact|reach)/,
  /appel(?:le[rz]?|e[rz])|joindre|joignable|ll[aá]ma(?:r|d)?|ruf(?:en?)?|erreichbar|chiama(?:mi|re)?|lig(?:ue|ar?)/,
  /звоните?|[打拨]|致电|回电|联系|聯絡|連絡先?/,
)
const OTHER = anyOf(
  /(?:order|invoice|ticket|transaction|serial|sku|timestamp|trace|span|price|amount|total)s?|tracking|bytes/,
  /(?:commande|facture|pedido|factura)s?|bestell(?:ung(?:en)?)?|rechnungs?|ordine|заказа?/,
  /订单|訂單|单号|流水|发票|金额|时间戳|注文|주문/,
)
const ID = /(?:id|\bref\.?|reference|account|code|isbn|item|part|policy|booking|case|编号|账号)s?/
  .source

const LABELS: [NumberLabel, RegExp][] = [
  ['phone', before(PHONE, AFTER_NOUN)],
  ['other', before(OTHER, AFTER_NOUN)],
  ['dialled', before(DIALLED, AFTER_VERB)],
  ['id', before(ID, AFTER_NOUN)],
]

const PHONE_AFTERWARDS = new RegExp(
  anyOf(
    /,? (?:is|that's|that is) (?:my|our|his|her|their) (?:\w+ )?(?:phone|cell|mobile|landline|whatsapp)/,
    /,? (?:is|that's|that is) (?:my|our|his|her|their) (?:new |home |work |contact )?number/,
    / ?\((?:phone|cell|mobile)\)|[ ，]?这?是我的?(?:电话|手机|号码)/,
    / (?:est mon|es mi|é o meu) n[uú]m[eé]ro(?! d)| ist meine (?:handy|telefon)?nummer/,
  ),
  'iy',
)
const OTHER_AFTERWARDS = new RegExp(`(?: is (?:my|the|our|your) |是我?的?)${OTHER}`, 'iy')
const EARLIER_IN_LIST =
  /(?<=(?<![\d-])(\d[\d-]{6,22})("?(?:[ ,，、/&]|and|or|et|ou|und|oder|[y和与及或]){1,8}["#]?))/iy

function matchAt(pattern: RegExp, text: string, index: number) {
  pattern.lastIndex = index
  return pattern.exec(text)
}

/** Reads labels in one text. The numbers of a list, all of one length, share the first one's label. */
export function labelReader(text: string): (start: number, end: number) => NumberLabel {
  const known = new Map<number, NumberLabel>()

  function labelBefore(start: number, length: number): NumberLabel {
    for (let first = start; ;) {
      const label = known.get(first)
      if (label) return label
      const [, earlier, separator = ''] = matchAt(EARLIER_IN_LIST, text, first) ?? []
      if (earlier?.length !== length) {
        return LABELS.find(([, pattern]) => matchAt(pattern, text, first))?.[0] ?? 'none'
      }
      first -= length + separator.length
    }
  }

  return (start, end) => {
    if (matchAt(PHONE_AFTERWARDS, text, end)) return 'phone'
    if (matchAt(OTHER_AFTERWARDS, text, end)) return 'other'
    const label = labelBefore(start, end - start)
    known.set(start, label)
    return label
  }
}
