import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0002_append_only_audit_log'),
        ('jobs', '0001_initial'),
        ('providers', '0001_initial'),
        ('releases', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Judge',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300)),
                ('settings', models.JSONField()),
                ('billions', models.FloatField(help_text='Of parameters.', null=True)),
                ('adapter', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='judges', to='providers.adapter')),
                ('connection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='providers.connection')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judges', to='accounts.project')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('model', 'Model'), ('random', 'Random baseline'), ('sharpness', 'Sharpness baseline'), ('imported', 'Imported'), ('person', 'Person')], max_length=10)),
                ('name', models.CharField(max_length=300)),
                ('recipe', models.JSONField()),
                ('billions', models.FloatField(help_text='Of parameters.', null=True)),
                ('budget', models.FloatField(help_text='In US dollars.', null=True)),
                ('is_withdrawn', models.BooleanField(default=False, help_text='Cancelled, or taken off the leaderboard.')),
                ('result', models.JSONField(help_text='A `Result`, once every call has a reply.', null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('connection', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.connection')),
                ('job', models.OneToOneField(help_text='A person has none.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('judge', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='runs', to='judging.judge')),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='releases.release')),
            ],
        ),
        migrations.CreateModel(
            name='Reply',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('condition', models.CharField(default='standard', max_length=30)),
                ('shift', models.PositiveSmallIntegerField(default=0, help_text='Which cyclic order of the options was shown.')),
                ('status', models.CharField(choices=[('answered', 'Answered'), ('unparsed', 'No clear letter'), ('truncated', 'Cut off'), ('refused', 'Refused'), ('error', 'Call failed')], max_length=10)),
                ('text', models.TextField(blank=True)),
                ('reasoning', models.TextField(blank=True)),
                ('letter', models.CharField(blank=True, max_length=1)),
                ('correct', models.BooleanField()),
                ('input_tokens', models.PositiveIntegerField(null=True)),
                ('output_tokens', models.PositiveIntegerField(null=True)),
                ('latency_ms', models.PositiveIntegerField(null=True)),
                ('cost', models.FloatField(help_text='In US dollars, when the reply was first given.', null=True)),
                ('cached', models.BooleanField(default=False)),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='releases.question')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='judging.run')),
            ],
        ),
        migrations.AddConstraint(
            model_name='judge',
            constraint=models.UniqueConstraint(models.F('project'), models.F('name'), name='one_judge_per_name'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(models.F('release'), models.F('person'), name='one_quiz_per_person'),
        ),
        migrations.AddConstraint(
            model_name='reply',
            constraint=models.UniqueConstraint(models.F('run'), models.F('condition'), models.F('shift'), models.F('question'), name='one_reply_per_call'),
        ),
        migrations.AddConstraint(
            model_name='reply',
            constraint=models.CheckConstraint(condition=models.Q(('correct', False), ('status', 'answered'), _connector='OR'), name='only_an_answer_is_correct'),
        ),
    ]
