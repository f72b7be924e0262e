-- DropIndex
DROP INDEX "Job_kind_runAt_id_idx";

-- AlterTable
ALTER TABLE "Job" ADD COLUMN     "priority" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "setAside" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "Job_kind_priority_runAt_id_idx" ON "Job"("kind", "priority", "runAt", "id");
