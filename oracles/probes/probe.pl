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
    return 'Error ' . hex_of($message);
}

sub hex_of {
    my $text = shift // return '-';
    utf8::encode($text);
    return unpack 'H*', $text;
}

sub spans {
    return join ',', map { defined $-[$_] ? ($-[$_], $+[$_]) : (-1, -1) } 0 .. $_[0];
}

# In Perl a template is code, and none is evaluated here: its variables are read one by one.
sub replace {
    my ($regex, $subject, $template, $all) = @_;
    use warnings FATAL => 'regexp';
    my @parts;
    while ($template =~ /\G(?:\$\{([1-9]\d{0,4})\}|\$([&`'])|\$\+\{(\w+)\}|\\([\\\$])|([^\\\$]))/gc) {
        my ($variable, $name, $text) = ($1 // $2, $3, $4 // $5);
        no strict 'refs';
        push @parts, defined $text ? sub { $text } : defined $name ? sub { $+{$name} } : sub { ${$variable} };
    }
    return 'unsupported' if pos($template) < length $template;
    if ($template !~ /[\\\$]/) {    # a constant takes another path through the engine
        $all ? $subject =~ s/$regex/$template/g : $subject =~ s/$regex/$template/;
    } elsif ($all) {
        $subject =~ s/$regex/join '', map { $_->() } @parts/ge;
    } else {
        $subject =~ s/$regex/join '', map { $_->() } @parts/e;
    }
    return '=' . hex_of($subject);
}

sub search {
    my ($regex, $subject, $start, $flags) = @_;
    # At its recursion limit Perl only warns, and goes on to a wrong answer.
    use warnings FATAL => 'regexp';
    return replace($regex, $subject, decode($flags->{template}), $flags->{all}) if $flags->{replace};
    if ($flags->{split}) {
        return '=' . join '', map { hex_of($_) . ';' } split $regex, $subject, $flags->{limit} // -1;
    }
    pos($subject) = $start;
    if ($flags->{all}) {
        my $groups = $flags->{'with-groups'};
        my @matches;
        push @matches, $groups ? spans($#+) . ';' : spans(0) while $subject =~ /$regex/g;
        return join($groups ? '' : ',', @matches) || '-';
    }
    return ($start ? $subject =~ /$regex/g : $subject =~ $regex) ? spans($#+) : '-';
}

sub answer {
    my ($flags, $start, $pattern, @subjects) = @_;
    my $regex = eval { compile($pattern, sort keys %$flags) } // return 'refused ' . describe($@);
    return map {
        eval { search($regex, decode($_), $start, $flags) } // 'error ' . describe($@)
    } @subjects;
}

$| = 1;
# A minimal Perl has no Unicode::UCD.
my $unicode = eval { require Unicode::UCD; "\tunicode=" . Unicode::UCD::UnicodeVersion() };
printf "build\tversion=%vd\toffsets=characters\toffers=with-groups,replace,split%s\n", $^V, $unicode;

while (my $line = <STDIN>) {
    chomp $line;
    my ($id, $flags, $start, $pattern, @subjects) = split /\t/, $line, -1;
    my %flags = map { /(.*)=(.*)/ ? ($1, $2) : ($_, 1) } split /,/, $flags;
    my @fields = answer(\%flags, 0 + $start, decode($pattern), @subjects);
    print join("\t", $id, @fields) . "\n";
}
