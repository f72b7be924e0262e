import type { MarkedToken, Token } from 'marked'
import { imageName } from '../../ui/markdown.js'

/** A part of a text, in UTF-16 units. */
export interface Span {
  start: number
  end: number
}

/** One UTF-16 unit and its place in the source. Markdown rewrites white space, so that has none. */
export interface Unit extends Span {
  character: string
}

const ENTITY = /(&#?\w+;)/

export function unitsOf(text: string): Unit[] {
  return Array.from(text.matchAll(/\S/g), ({ 0: character, index }) => ({
    character,
    start: index,
    end: index + 1,
  }))
}

/** Hands out the units that spell each text in turn, passing over the markup between them. */
function reader(units: Unit[]) {
  let next = 0
  return (text: string): Unit[] => {
    const found: Unit[] = []
    for (const character of text.match(/\S/g) ?? []) {
      while (next < units.length && units[next]?.character !== character) next += 1
      const unit = units[next]
      if (unit) found.push(unit)
      next += 1
    }
    return found
  }
}

/** Text that is shown in place of some source, all of which each of its units stands for. */
function standIn(text: string, source: Unit[]): Unit[] {
  const span = { start: source[0]?.start ?? 0, end: source.at(-1)?.end ?? 0 }
  return unitsOf(text).map(({ character }) => ({ character, ...span }))
}

function decoded(entity: string): string {
  return new DOMParser().parseFromString(entity, 'text/html').body.textContent
}

function textUnits(raw: string, units: Unit[]): Unit[] {
  const read = reader(units)
  return raw
    .split(ENTITY)
    .flatMap((part) => (ENTITY.test(part) ? standIn(decoded(part), read(part)) : read(part)))
}

/** Markup at a token's start that its content could be mistaken for. */
const OPENINGS: Record<string, RegExp> = {
  code: /^ {0,3}(?:```|~~~).*/,
  codespan: /^`+/,
  heading: /^\s*#+\s/,
  link: /^[[<]/,
  list_item: /^\s*\S+/,
}

function isStandard(token: Token): token is MarkedToken {
  return token.type !== 'space'
}

/** A formula keeps all of its source as its content. */
function isMaths({ type }: Token): boolean {
  return type === 'maths'
}

function tokenUnits(token: MarkedToken, units: Unit[]): Unit[] {
  if (isMaths(token)) return units
  const opening = OPENINGS[token.type]?.exec(token.raw)?.[0] ?? ''
  const content = units.slice(unitsOf(opening).length)
  if (token.type === 'image') return standIn(imageName(token), units)
  if (token.type === 'list') return shownUnits(token.items, units)
  if (token.type === 'table') {
    const [header = '', rule = ''] = token.raw.split('\n')
    const cells = [token.header, ...token.rows].flat().flatMap(({ tokens }) => tokens)
    return shownUnits(cells, units.toSpliced(unitsOf(header).length, unitsOf(rule).length))
  }
  const isAddress = token.type === 'link' && !token.raw.startsWith('[')
  if (isAddress || token.type === 'code' || token.type === 'codespan' || token.type === 'escape') {
    return reader(content)(token.text)
  }
  if ('tokens' in token && token.tokens) return shownUnits(token.tokens, content)
  return token.type === 'text' ? textUnits(token.raw, units) : []
}

/** The units that parsed Markdown shows, in order. The parser itself keeps no positions. */
export function shownUnits(tokens: Token[], source: Unit[]): Unit[] {
  const read = reader(source)
  return tokens.filter(isStandard).flatMap((token) => tokenUnits(token, read(token.raw)))
}
