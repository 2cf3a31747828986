# The sandbox's first process, whose end is the end of all the others. It speaks to JARVIS in frames over its input and
# output, which cross WSL and Podman as no socket does: a channel, a length and the data. Channel 0 is the script's
# output, and from JARVIS the milliseconds to pause it for. Each other one is a connection to the proxy. An empty frame
# closes a channel. Perl is what every Linux has.
use strict;
use POSIX 'WNOHANG';

my ($network, $script) = @ARGV;
my (%handle, %unsent, %closing, $door, $count, $status, @paused, $resume_at);
my $inbox = '';
$| = 1;
sub tell_jarvis { print pack 'N n/a*', @_ }
sub hang_up { close delete $handle{$_[0]}; delete $unsent{$_[0]}; delete $closing{$_[0]}; tell_jarvis $_[0], '' }
sub now { (POSIX::times())[0] * 1000 / POSIX::sysconf(POSIX::_SC_CLK_TCK()) }

# This session's other processes are stopped parents first, and resumed parents last, so that no shell sees a job stop.
sub pause {
	$resume_at = now() + shift;
	opendir my $processes, '/proc' or return;
	for my $id (sort { $a <=> $b } grep { /^\d+$/ && $_ != $$ } readdir $processes) {
		open my $stat, '<', "/proc/$id/stat" or next;
		unshift @paused, $id if <$stat> =~ /.*\) [RSD] \d+ \d+ (\d+)/ && $1 == $$ && kill STOP => $id;
	}
}

if ($network) {
	require IO::Socket::INET;
	$door = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 128) or die "no loopback: $!";
	$ENV{$_} = $ENV{lc $_} = 'http://127.0.0.1:' . $door->sockport for qw(HTTP_PROXY HTTPS_PROXY);
	$ENV{NO_PROXY} = $ENV{no_proxy} = 'localhost,127.0.0.1';
}
mkdir $ENV{HOME};

# A build gives way to speech. Linux may share the cores by session, so this one's share is lowered too.
POSIX::setsid();
setpriority 0, 0, 15;
if (open my $session, '>', '/proc/self/autogroup') { print $session 15 }
pipe $handle{0}, my $output or die $!;
my $child = fork // die $!;
if (!$child) {
	open STDIN, '<', '/dev/null';
	open STDOUT, '>&', $output;
	open STDERR, '>&', $output;
	exec 'sh', '-c', $script or exit 127;
}
close $output;
$SIG{PIPE} = 'IGNORE';
print 'sandbox:';

for (my $last = 64; $last;) {
	while ((my $ended = waitpid -1, WNOHANG) > 0) {
		$status = $? & 127 ? 128 + ($? & 127) : $? >> 8 if $ended == $child;
	}
	kill CONT => splice @paused if @paused && now() >= $resume_at;
	my ($readable, $writable) = ('', '');
	vec($readable, fileno $_, 1) = 1 for \*STDIN, $door // (), values %handle;
	vec($writable, fileno $handle{$_}, 1) = 1 for grep { length $unsent{$_} } keys %unsent;
	select $readable, $writable, undef, defined $status ? 0 : $handle{0} ? 0.1 : 0.002;
	# What the script left running may write for ever.
	$last = $handle{0} && vec($readable, fileno $handle{0}, 1) ? $last - 1 : 0 if defined $status;

	for my $channel (keys %handle) {
		my $handle = $handle{$channel};
		my $open = 1;
		if (vec $writable, fileno $handle, 1) {
			$open = syswrite $handle, $unsent{$channel};
			substr $unsent{$channel}, 0, $open // 0, '';
		}
		if ($open && vec $readable, fileno $handle, 1) {
			$open = sysread $handle, my $data, 32768;
			tell_jarvis $channel, $data if $open;
		}
		hang_up $channel if !$open || $closing{$channel} && !length $unsent{$channel};
	}
	if (vec $readable, 0, 1) {
		sysread STDIN, $inbox, 65536, length $inbox or exit 137;
		while (length($inbox) >= 6 && length($inbox) >= 6 + unpack 'x4 n', $inbox) {
			my ($channel, $data) = unpack 'N n/a*', $inbox;
			substr $inbox, 0, 6 + length $data, '';
			pause $data if !$channel;
			next if !$channel || !$handle{$channel};
			$unsent{$channel} .= $data;
			$closing{$channel} = 1 if !length $data;
			hang_up $channel if !length $unsent{$channel};
		}
	}
	if ($door && vec($readable, fileno $door, 1) and my $client = $door->accept) {
		$client->blocking(0);
		$handle{++$count} = $client;
	}
}
exit $status;
