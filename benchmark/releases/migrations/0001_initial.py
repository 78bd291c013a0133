import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('annotation', '0001_initial'),
        ('taxonomy', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('summary', models.JSONField(help_text='The manifest without its list of files.')),
                ('archive', models.CharField(max_length=80)),
                ('archive_bytes', models.PositiveBigIntegerField()),
                ('built_at', models.DateTimeField(auto_now_add=True)),
                ('built_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('codebook_version', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy.codebookversion')),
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
                ('paper_title', models.TextField()),
                ('side', models.CharField(choices=[('train', 'Train'), ('validation', 'Validation'), ('test', 'Test')], max_length=10)),
                ('axis', models.CharField(max_length=100)),
                ('leaf', models.CharField(max_length=100)),
                ('claim', models.TextField()),
                ('text', models.TextField()),
                ('methods', models.JSONField()),
                ('crops', models.JSONField(help_text='Stored files, in the order of `methods`.')),
                ('context', models.JSONField(help_text='A role and a stored file for each input or reference.')),
                ('winner', models.PositiveSmallIntegerField(help_text='An index into `methods`.')),
                ('composite', models.CharField(max_length=80)),
                ('data_point', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.datapoint')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='releases.release')),
            ],
            options={
                'ordering': ['key'],
            },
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
    ]
