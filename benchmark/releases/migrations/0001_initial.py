import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('annotation', '0001_initial'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Rendering',
            fields=[
                ('recipe', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('file', models.CharField(max_length=80)),
            ],
        ),
        migrations.CreateModel(
            name='Forecast',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('summary_json', models.TextField()),
                ('made_at', models.DateTimeField(auto_now=True)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('file', models.CharField(max_length=80)),
                ('report', models.JSONField(null=True)),
                ('is_applied', models.BooleanField(default=False)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(null=True)),
                ('is_imported', models.BooleanField(default=False)),
                ('summary_json', models.TextField(help_text='Text, because jsonb would reorder its keys and so change exports.')),
                ('codebook_json', models.TextField()),
                ('papers', models.JSONField()),
                ('built_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='accounts.project')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200)),
                ('paper_key', models.CharField(max_length=40)),
                ('side', models.CharField(choices=[('train', 'Train'), ('validation', 'Validation'), ('test', 'Test')], max_length=10)),
                ('in_benchmark', models.BooleanField()),
                ('in_training', models.BooleanField()),
                ('axis', models.CharField(max_length=100)),
                ('leaf', models.CharField(max_length=100)),
                ('mode', models.CharField(max_length=20)),
                ('claim', models.TextField(blank=True)),
                ('criterion', models.TextField(blank=True)),
                ('failed_gates', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('methods', models.JSONField()),
                ('winner', models.PositiveSmallIntegerField(help_text='An index into `methods`.')),
                ('crops', models.JSONField(help_text='Stored files, in the order of `methods`; none if imported without images.')),
                ('context_roles', models.JSONField()),
                ('context_crops', models.JSONField()),
                ('composite', models.CharField(blank=True, max_length=80)),
                ('source', models.JSONField(null=True)),
                ('figure_image', models.CharField(blank=True, max_length=80)),
                ('data_point', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotation.datapoint')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='releases.release')),
            ],
            options={
                'ordering': ['key'],
            },
        ),
        migrations.CreateModel(
            name='Export',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('format', models.CharField(choices=[('folder', 'Workbench folder'), ('imagefolder', 'Hugging Face image folder'), ('parquet', 'Hugging Face Parquet'), ('visionq', "The VisionQ authors' format"), ('coco', 'COCO'), ('blind', 'Blind pack'), ('annotations', 'Annotations only')], max_length=20)),
                ('file', models.CharField(blank=True, help_text='A zip, once the job is done.', max_length=80)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='jobs.job')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exports', to='releases.release')),
            ],
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(models.F('project'), models.F('number'), name='one_release_per_number'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(models.F('release'), models.F('key'), name='one_question_per_key'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.CheckConstraint(condition=models.Q(('winner__lt', 4)), name='winner_is_a_choice'),
        ),
        migrations.AddConstraint(
            model_name='export',
            constraint=models.UniqueConstraint(models.F('release'), models.F('format'), name='one_export_per_format'),
        ),
    ]
