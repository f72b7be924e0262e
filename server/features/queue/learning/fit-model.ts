import { pace } from '../../../platform/text/pace.js'
import { weigh } from './features.js'
import { fitWeights, type Example } from './logistic.js'

const FOLDS = 5
/** Few or noisy labels call for the cautious penalty. The bold one must score clearly higher. */
const CAUTIOUS = 4
const BOLD = 0.7
const BOLD_MARGIN = 0.01
const FEWEST_OF_EACH_VERDICT = 8
/** Standard errors above chance. High, because every refit gives noise another try. */
const CERTAINTY = 3

interface Scored {
  score: number
  failed: boolean
}

/** Null with too few labels. `weights` is null unless they beat the built-in ones. */
export async function fitModel(examples: Example[]) {
  const failures = examples.filter(({ failed }) => failed).length
  const passes = examples.length - failures
  if (Math.min(failures, passes) < FEWEST_OF_EACH_VERDICT) return null

  const builtInScore = await areaUnderCurve(
    examples.map(({ builtIn, failed }) => ({ score: builtIn, failed })),
  )
  const cautious = await areaUnderCurve(await crossValidate(examples, CAUTIOUS))
  const bold = await areaUnderCurve(await crossValidate(examples, BOLD))
  const isBold = bold >= Math.min(cautious + BOLD_MARGIN, 1)
  const learnedScore = isBold ? bold : cautious
  const chanceError = Math.sqrt((examples.length + 1) / (12 * failures * passes))
  const better = learnedScore > Math.max(builtInScore, 0.5 + CERTAINTY * chanceError)
  const weights = better ? await fitWeights(examples, isBold ? BOLD : CAUTIOUS) : null
  return { builtInScore, learnedScore, weights }
}

/** Scores each example with a model that saw nothing of its conversation. */
async function crossValidate(examples: Example[], penalty: number): Promise<Scored[]> {
  const conversations = new Set(examples.map(({ conversation }) => conversation))
  const foldOf = new Map([...conversations].map((key, index) => [key, index % FOLDS]))
  const scored: Scored[] = []
  for (let fold = 0; fold < FOLDS; fold += 1) {
    const isHeldOut = ({ conversation }: Example) => foldOf.get(conversation) === fold
    const weights = await fitWeights(
      examples.filter((example) => !isHeldOut(example)),
      penalty,
    )
    for (const { builtIn, features, failed } of examples.filter(isHeldOut)) {
      scored.push({ score: builtIn + weigh(weights, features), failed })
    }
  }
  return scored
}

/** The chance that a failure scores above a pass. A tie counts half. */
async function areaUnderCurve(scored: Scored[]): Promise<number> {
  const failures = scored.filter(({ failed }) => failed)
  const passes = scored.filter(({ failed }) => !failed)
  let wins = 0
  for (const failure of failures) {
    for (const pass of passes) wins += (Math.sign(failure.score - pass.score) + 1) / 2
    await pace()
  }
  return wins / (failures.length * passes.length)
}
