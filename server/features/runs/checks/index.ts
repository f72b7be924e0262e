export { applyRule, type Reply } from '../../datasets/index.js'
export { gradeCase, type GradeRubric } from './grade-case.js'
