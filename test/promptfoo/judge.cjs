const { readFileSync } = require('node:fs')

/**
 * Stands in for a judge. It passes a reworded correction when it is shown the approved answer, and
 * gets the labelled answers wrong on purpose, since people's verdicts must outrank it.
 */
module.exports = class ScriptedJudge {
  id() {
    return 'judge'
  }

  async callApi(prompt) {
    const asked = JSON.parse(prompt).at(-1).content
    const [, output, rubric] = /<Output>\n(.*)\n<\/Output>\n<Rubric>\n(.*)<\/Rubric>/s.exec(asked)
    const scenarios = JSON.parse(readFileSync('scenarios.json', 'utf8'))
    const pass = scenarios.some(
      ({ bad, correction, correctionReworded }) =>
        rubric.includes(JSON.stringify(correction)) && [bad, correctionReworded].includes(output),
    )
    return { output: JSON.stringify({ pass, score: Number(pass), reason: asked }) }
  }
}
