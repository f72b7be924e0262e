export { applyRule, type Reply } from './apply-rule.js'
export { gradeCase, type GradeRubric } from './grade-case.js'
