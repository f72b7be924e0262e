import { rulePreview } from '../../../contract/rules.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import { previewRule } from './preview-rule.js'
import { RULE_SETTINGS, usableRule } from './settings.js'

export function ruleRoutes(
  context: Context,
  checkAgain: (projectId: number) => Promise<void>,
): Route[] {
  return [
    ...settingsRoutes(context.settings, RULE_SETTINGS, {
      read: OVERSEE,
      change: CURATE,
      onChange: ({ projectId }) => checkAgain(projectId),
    }),
    route({
      method: 'post',
      path: '/api/v1/rules/preview',
      summary: 'Try a rule on the latest traces, without saving it',
      rule: CURATE,
      body: usableRule,
      reply: rulePreview,
      handle: ({ caller, body }) => previewRule(context, caller.projectId, body),
    }),
  ]
}
