import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('providers', '0001_initial'),
        ('releases', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('model', 'Model'), ('random', 'Random baseline'), ('sharpness', 'Sharpness baseline')], max_length=10)),
                ('name', models.CharField(max_length=300)),
                ('recipe', models.JSONField(help_text='All that is needed to repeat the run, but for the key.')),
                ('result', models.JSONField(help_text='A `Result`, once every question has a reply.', null=True)),
                ('connection', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.connection')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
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
                ('letter', models.CharField(blank=True, max_length=1)),
                ('correct', models.BooleanField()),
                ('input_tokens', models.PositiveIntegerField(null=True)),
                ('output_tokens', models.PositiveIntegerField(null=True)),
                ('latency_ms', models.PositiveIntegerField(null=True)),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='releases.question')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='judging.run')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('run'), models.F('question'), models.F('condition'), models.F('shift'), name='one_reply_per_call'), models.CheckConstraint(condition=models.Q(('correct', False), ('status', 'answered'), _connector='OR'), name='only_an_answer_is_correct')],
            },
        ),
    ]
