# The probe for Perl (docs/probe-protocol.md).
#
# A pattern cannot run code: it is only ever interpolated as a value, and without `use re 'eval'`
# Perl refuses (?{ }) there. \p{IsName} would call a sub IsName or InName, so name none that way.
use strict;
no warnings;

my %MODIFIERS = ('ignore-case' => 'i', multiline => 'm', dotall => 's', extended => 'x');
my %compilers;

# Modifiers cannot be interpolated, and an inline (?i) would change how the pattern's start parses.
sub compile {
    my ($pattern, @flags) = @_;
    my $modifiers = join '', map { $MODIFIERS{$_} // '' } @flags;
    $compilers{$modifiers} //= eval 'sub { qr/$_[0]/u' . $modifiers . ' }';
    return $compilers{$modifiers}->($pattern);
}

sub decode {
    my $text = pack 'H*', shift;
    utf8::decode($text);
    return $text;
}

# Perl's errors have no classes.
sub describe {
    my $message = $_[0] =~ s/ at (?:\(eval \d+\)|\S+) line \d+.*//sr;
    utf8::encode($message);
    return 'Error ' . unpack 'H*', $message;
}

sub search {
    my ($regex, $subject, $start, $all) = @_;
    # At its recursion limit Perl only warns, and goes on to a wrong answer.
    use warnings FATAL => 'regexp';
    my @offsets;
    pos($subject) = $start;
    if ($all) {
        push @offsets, $-[0], $+[0] while $subject =~ /$regex/g;
    } elsif ($start ? $subject =~ /$regex/g : $subject =~ $regex) {
        @offsets = map { defined $-[$_] ? ($-[$_], $+[$_]) : (-1, -1) } 0 .. $#+;
    }
    return @offsets ? join(',', @offsets) : '-';
}

sub answer {
    my ($flags, $start, $pattern, @subjects) = @_;
    my $all = grep { $_ eq 'all' } @$flags;
    my $regex = eval { compile($pattern, @$flags) } // return 'refused ' . describe($@);
    return map {
        eval { search($regex, decode($_), $start, $all) } // 'error ' . describe($@)
    } @subjects;
}

$| = 1;
# A minimal Perl has no Unicode::UCD.
my $unicode = eval { require Unicode::UCD; "\tunicode=" . Unicode::UCD::UnicodeVersion() };
printf "build\tversion=%vd\toffsets=characters%s\n", $^V, $unicode;

while (my $line = <STDIN>) {
    chomp $line;
    my ($id, $flags, $start, $pattern, @subjects) = split /\t/, $line, -1;
    my @fields = answer([split /,/, $flags], 0 + $start, decode($pattern), @subjects);
    print join("\t", $id, @fields) . "\n";
}
