export { applyRule, type Reply } from './apply-rule.js'
export { gradeCase, type Grade, type GradeRubric } from './grade-case.js'
