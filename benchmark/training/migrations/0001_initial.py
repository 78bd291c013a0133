import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('judging', '0001_initial'),
        ('providers', '0001_initial'),
        ('releases', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='PairSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('orders', models.CharField(max_length=10)),
                ('file', models.CharField(blank=True, help_text='A zip, once the job is done.', max_length=80)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('counts', models.JSONField(help_text='The `PairCounts` of its training split.', null=True)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pair_sets', to='releases.release')),
            ],
        ),
        migrations.CreateModel(
            name='Training',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=260)),
                ('recipe', models.JSONField()),
                ('curve', models.JSONField(default=list)),
                ('checkpoint', models.CharField(blank=True, help_text='A zip of the working folder.', max_length=80)),
                ('chosen_step', models.PositiveIntegerField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('adapter', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.adapter')),
                ('base_run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='judging.run')),
                ('connection', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.connection')),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('pairs', models.ForeignKey(help_text='None if uploaded.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='training.pairset')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trainings', to='releases.release')),
                ('tuned_run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='judging.run')),
            ],
        ),
        migrations.AddConstraint(
            model_name='pairset',
            constraint=models.UniqueConstraint(models.F('release'), models.F('orders'), name='one_pair_set_per_orders'),
        ),
    ]
