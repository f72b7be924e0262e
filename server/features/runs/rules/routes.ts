import { rulePreview } from '../../../contract/rules.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import type { ScreenFor } from '../../traces/index.js'
import { previewRule } from './preview-rule.js'
import { refuseMaskedPhrases } from './refuse-masked.js'
import { RULE_SETTINGS, usableRule } from './settings.js'

export function ruleRoutes(
  context: Context,
  screenFor: ScreenFor,
  checkAgain: (projectId: number) => Promise<void>,
): Route[] {
  return [
    ...settingsRoutes(context.settings, RULE_SETTINGS, {
      read: OVERSEE,
      change: CURATE,
      vet: async ({ projectId }, { rules }) =>
        refuseMaskedPhrases(rules, await screenFor(projectId)),
      onChange: ({ projectId }) => checkAgain(projectId),
    }),
    route({
      method: 'post',
      path: '/api/v1/rules/preview',
      summary: 'Try a rule on the latest traces, without saving it',
      rule: CURATE,
      body: usableRule,
      reply: rulePreview,
      async handle({ caller: { projectId }, body }) {
        refuseMaskedPhrases([body], await screenFor(projectId))
        return previewRule(context, projectId, body)
      },
    }),
  ]
}
