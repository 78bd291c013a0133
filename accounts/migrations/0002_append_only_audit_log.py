from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

REFUSAL = "'The audit log is append-only'"
STATEMENTS = {
    # SQLite drops these whenever a migration rebuilds the table; such a migration must create them again.
    "sqlite": [
        f"CREATE TRIGGER audit_no_{action} BEFORE {action} ON accounts_auditevent "
        f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
        for action in ("update", "delete")
    ],
    "postgresql": [
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {REFUSAL}; END $$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE ON accounts_auditevent "
        "FOR EACH ROW EXECUTE FUNCTION audit_refuse()",
    ],
}


def create_triggers(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(create_triggers)]
