from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

REFUSAL = "'A panel must lie on its page, and have a positive size'"
OUT_OF_RANGE = (
    "NOT coalesce(-0.01 <= {0} AND {0} < {2} AND {2} <= NEW.canvas_width + 0.01"
    " AND -0.01 <= {1} AND {1} < {3} AND {3} <= NEW.canvas_height + 0.01, FALSE)"
)
SQLITE_SIDES = [f"json_extract(value, '$.box[{side}]')" for side in range(4)]
POSTGRESQL_SIDES = [f"(value -> 'box' ->> {side})::float" for side in range(4)]
STATEMENTS = {
    "sqlite": [
        "CREATE TRIGGER panels_in_range BEFORE UPDATE OF content ON annotation_sheet WHEN EXISTS "
        f"(SELECT 1 FROM json_each(NEW.content, '$.panels') WHERE {OUT_OF_RANGE.format(*SQLITE_SIDES)}) "
        f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
    ],
    "postgresql": [
        "CREATE FUNCTION check_panels() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF EXISTS "
        f"(SELECT 1 FROM jsonb_array_elements(NEW.content -> 'panels') WHERE {OUT_OF_RANGE.format(*POSTGRESQL_SIDES)}) "
        f"THEN RAISE check_violation USING MESSAGE = {REFUSAL}; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER panels_in_range BEFORE UPDATE OF content ON annotation_sheet "
        "FOR EACH ROW EXECUTE FUNCTION check_panels()",
    ],
}


def create_trigger(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create_trigger)]
