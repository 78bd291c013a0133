import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='CodebookVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('content', models.TextField(help_text='A `Codebook` as JSON. Text, because jsonb would reorder its keys.')),
                ('published_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='codebook_versions', to='accounts.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('project'), models.F('number'), name='one_codebook_per_number')],
            },
        ),
    ]
