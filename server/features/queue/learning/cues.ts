interface Cue {
  in: 'answer' | 'next'
  weight: number
  pattern: RegExp
  unless?: RegExp
}

/** Wording alone always ranks below a thumbs-down. */
const MOST_EVIDENCE = 2.5
const LEAST_EVIDENCE = -0.5

const SIGNING_OFF =
  /thank|\bbye\b|goodbye|\b(that'?s|that is|that will be|that'll be) (all|it|everything)|\bi'?m (good|fine|all set)|no (problem|worries)|谢|再见|没(有|事|问题)?了|没(事|问题|关系)|不用了|不客气|不错/

/** General turns of phrase, too weak to be signals, that make a failure more or less likely. */
const CUES: Record<string, Cue> = {
  opensWithNo: { in: 'next', weight: 1.1, pattern: /^\W*(no|nope|nah)\b/, unless: SIGNING_OFF },
  negation: { in: 'next', weight: 0.5, pattern: /\b(not|never|dont|didnt|cannot)\b|n't\b/ },
  dislike: {
    in: 'next',
    weight: 0.7,
    pattern:
      /(n'?t|\bnot) (really |quite |very |much |too )?(like|want|care|enjoy|need|interested|into|good|work|suit|help|a (big |huge )?fan)|\b(hate|dislike)/,
  },
  putsRight: { in: 'next', weight: 0.5, pattern: /\b(actually|instead|rather|i (meant|said))\b/ },
  doubt: {
    in: 'next',
    weight: 0.8,
    pattern: /are you (sure|certain)|\b(check|try|look) again|double.check/,
  },
  alternative: {
    in: 'next',
    weight: 0.3,
    pattern: /\b(another|other|else|different|alternative)s?\b|\b(how|what) about\b/,
    unless: SIGNING_OFF,
  },
  regret: {
    in: 'next',
    weight: 0.4,
    pattern: /\b(sorry|too bad|a shame|oh no|disappoint\w*|unfortunate\w*)\b/,
  },
  contrast: { in: 'next', weight: 0.2, pattern: /\b(but|though|however)\b|但是|可是|不过/ },
  thanks: { in: 'next', weight: -0.5, pattern: /thank|谢/ },
  praise: {
    in: 'next',
    weight: -0.4,
    pattern: /(?<!not |n't )\b(great|perfect|good|awesome|love|nice|cool|wonderful|excellent)\b/,
  },
  assent: {
    in: 'next',
    weight: -0.3,
    pattern: /^\W*(yes|yeah|yep|sure)\b|^(好|嗯|恩|行|可以了)|好的/,
  },
  negationZh: { in: 'next', weight: 0.45, pattern: /[不没]/, unless: SIGNING_OFF },
  stillZh: { in: 'next', weight: 0.4, pattern: /还没|还是|还不|一直|又|都.{0,6}了|已经/ },
  blameZh: { in: 'next', weight: 0.4, pattern: /你们/ },
  stuckZh: { in: 'next', weight: 0.4, pattern: /怎么办|咋办|怎么(还|又|会|回事)|为什么|为啥/ },
  urgencyZh: { in: 'next', weight: 0.5, pattern: /急|尽快|快点|赶紧|催/ },
  questionZh: { in: 'next', weight: 0.3, pattern: /\p{Script=Han}\s*\?/u },
  unable: {
    in: 'answer',
    weight: 0.35,
    pattern:
      /\b(unable|can'?t|cannot|couldn'?t|could not|not able|unsuccessful|failed)\b|无法|不能|不可以|不支持|没办法|不了/,
  },
  unaware: {
    in: 'answer',
    weight: 0.3,
    pattern: /(don't|do not) (know|have)|not sure|不清楚|不知道/,
  },
  badNews: { in: 'answer', weight: 0.3, pattern: /\b(sorry|unfortunately|i'm afraid)\b/ },
  nothingFound: { in: 'answer', weight: 0.2, pattern: /\bthere (is|are) no|\b(is|are)( not|n't)/ },
}
const NAMED_CUES = Object.entries(CUES)

export function findCues(exchange: Record<Cue['in'], string>): string[] {
  return NAMED_CUES.filter(([, cue]) => {
    const text = exchange[cue.in]
    return text && cue.pattern.test(text) && !cue.unless?.test(text)
  }).map(([name]) => name)
}

/** The cues, with their evidence together. */
export function weighCues(cues: string[]) {
  const sum = cues.reduce((total, name) => total + (CUES[name]?.weight ?? 0), 0)
  const evidence = Math.max(MOST_EVIDENCE * Math.tanh(sum / MOST_EVIDENCE), LEAST_EVIDENCE)
  return { cues, evidence }
}
export type Wording = ReturnType<typeof weighCues>
