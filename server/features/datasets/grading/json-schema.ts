import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { RE2JS } from 're2js'
import { jsonObjectIn } from '../formats/case-parts.js'

/** A schema's patterns run in linear time too. Ajv tells patterns apart by `toString`. */
function linearRegExp(source: string) {
  const pattern = RE2JS.compile(RE2JS.translateRegExp(source))
  return { test: (text: string) => pattern.matcher(text).find(), toString: () => source }
}

/** Gives what is wrong with a text, if anything. Throws on a keyword that it would not enforce. */
export function compileSchema(schema: string): (text: string) => string | undefined {
  const fields = jsonObjectIn(schema)
  if (!fields) throw new Error('a schema must be a JSON object')
  const regExp = Object.assign(linearRegExp, { code: 'linearRegExp' })
  const ajv = new Ajv({ meta: false, validateSchema: false, logger: false, code: { regExp } })
  addFormats.default(ajv)
  const validate = ajv.compile({ ...fields, $schema: undefined, $async: false })

  return (text) => {
    let value: unknown
    try {
      value = JSON.parse(text)
    } catch {
      return 'The answer is not JSON.'
    }
    return validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'answer' })
  }
}
